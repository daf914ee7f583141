import { type DiffLineAnnotation, type FileDiffMetadata, processFile, Virtualizer } from "@pierre/diffs";
import { FileDiff, type FileDiffOptions, useStableCallback, VirtualizerContext } from "@pierre/diffs/react";
import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { highlighting } from "./code-theme";
import { LARGE_DIFF_LINES } from "./describe-file";
import { Highlighted } from "./highlighted";
import type { Line, Reviewing } from "./reviewing";
import type { Layout } from "./use-layout";
import { visiblePatch } from "./visible-text";

export type PatchViewProps = {
  path: string;
  patch: string;
  /** Whether the file exists on one side only, and so has no context to ask for. */
  only: "new" | "deleted" | null;
  layout: Layout;
  /** Absent when the patch holds every line already. */
  readWholeFile?: () => Promise<string>;
  onHiddenThread?: () => void;
  review?: Reviewing | undefined;
  placeholder?: ReactNode;
};

export const HIGHLIGHTED_LINES = 10_000;
const NO_LINES: Line[] = [];

/** The real name never passes through the parser, so none can be taken for a header. */
function parse(path: string, patch: string, only: PatchViewProps["only"]): FileDiffMetadata {
  const parsed = processFile(`--- file\n+++ file\n${visiblePatch(patch)}`, { isGitDiff: false, throwOnError: true });
  if (!parsed) {
    throw new Error(`The patch of ${path} could not be read.`);
  }
  return { ...parsed, name: path, prevName: undefined, type: only ?? "change" };
}

function shows({ hunks, isPartial }: FileDiffMetadata, { side, line }: Line): boolean {
  const column = side === "new" ? "addition" : "deletion";
  return (
    !isPartial ||
    hunks.some((hunk) => line >= hunk[`${column}Start`] && line < hunk[`${column}Start`] + hunk[`${column}Count`])
  );
}

function toAnnotation(line: Line): DiffLineAnnotation<Line> {
  return { side: line.side === "new" ? "additions" : "deletions", lineNumber: line.line, metadata: line };
}

/** The library leaves its icon buttons without names. */
function nameButtons(host: HTMLElement): void {
  for (const button of host.shadowRoot?.querySelectorAll("[data-expand-button]:has(svg)") ?? []) {
    button.setAttribute("aria-label", "Show more lines");
  }
}

/** Only the lines near the window are drawn for a diff inside this. */
export function NearWindow({ children }: { children: ReactNode }): ReactNode {
  const [virtualizer] = useState(() => new Virtualizer());
  useEffect(() => {
    virtualizer.setup(document);
    return () => virtualizer.cleanUp();
  }, [virtualizer]);
  return <VirtualizerContext value={virtualizer}>{children}</VirtualizerContext>;
}

export default function PatchView(props: PatchViewProps): ReactNode {
  const { path, patch, only, layout, readWholeFile, onHiddenThread, review, placeholder } = props;
  const diff = useMemo(() => parse(path, patch, only), [path, patch, only]);
  const threads = review?.threads.get(path) ?? NO_LINES;
  const annotations = useMemo(() => threads.map(toAnnotation), [threads]);
  const hidesThread = threads.some((line) => !shows(diff, line));
  useEffect(() => {
    if (hidesThread) {
      onHiddenThread?.();
    }
  }, [hidesThread, onHiddenThread]);

  const loadDiffFiles = useStableCallback(async () => {
    const whole = parse(path, (await readWholeFile?.()) ?? patch, only);
    return {
      oldFile: { name: path, contents: whole.deletionLines.join("") },
      newFile: { name: path, contents: whole.additionLines.join("") },
    };
  });
  const pick = useStableCallback((line: number, side: string | undefined) =>
    review?.onPickLine?.({ path, line, side: side === "deletions" ? "old" : "new" }),
  );
  const canPick = review?.onPickLine !== undefined;
  const canExpand = readWholeFile !== undefined;
  const options = useMemo((): FileDiffOptions<Line, undefined> => {
    const picking: FileDiffOptions<Line, undefined> = {
      lineHoverHighlight: "number",
      onLineNumberClick: ({ lineNumber, annotationSide }) => pick(lineNumber, annotationSide),
      // A finger cannot hit a line number, and a mouse must stay free to select text.
      ...(matchMedia("(pointer: coarse)").matches
        ? { onLineClick: ({ lineNumber, annotationSide }) => pick(lineNumber, annotationSide) }
        : { enableGutterUtility: true }),
    };
    return {
      ...highlighting,
      ...(canPick ? picking : {}),
      diffStyle: layout,
      diffIndicators: "classic",
      disableFileHeader: true,
      overflow: "wrap",
      hunkSeparators: "line-info-basic",
      expansionLineCount: 40,
      tokenizeMaxLength: HIGHLIGHTED_LINES,
      ...(canExpand ? { loadDiffFiles } : {}),
      onPostRender: nameButtons,
    };
  }, [layout, canPick, canExpand, pick, loadDiffFiles]);

  const view = (
    <FileDiff
      fileDiff={diff}
      options={options}
      lineAnnotations={annotations}
      renderAnnotation={({ metadata }) => review?.renderThread(metadata)}
      renderGutterUtility={(hovered) => (
        <button
          type="button"
          tabIndex={-1}
          aria-label="Comment on this line"
          onClick={() => {
            const line = hovered();
            if (line) {
              pick(line.lineNumber, line.side);
            }
          }}
          className="relative z-10 -mr-3.5 grid size-5 place-items-center rounded bg-accent-solid text-on-solid"
        >
          <Plus className="size-3.5" />
        </button>
      )}
    />
  );
  return (
    <Highlighted path={path} placeholder={placeholder}>
      {diff.unifiedLineCount > LARGE_DIFF_LINES ? <NearWindow>{view}</NearWindow> : view}
    </Highlighted>
  );
}
