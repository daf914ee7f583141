"use client";

import CodeMirror, {
  Decoration,
  type EditorState,
  EditorView,
  type Range,
  type ViewUpdate,
} from "@uiw/react-codemirror";
import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { firstMarkerLine, type Hunk, hunksIn, type Side, type Texts, take } from "./hunks";
import { paneExtensions, paneProps, revealLine, tints } from "./look";
import type { Spot } from "./version-pane";

const offers: { label: string; sides: Side[] }[] = [
  { label: "Take the branch's", sides: ["branch"] },
  { label: "Take the proposal's", sides: ["proposal"] },
  { label: "Take both", sides: ["branch", "proposal"] },
];

/** The hunk that holds the cursor or follows it, and past the last, the first. */
function indexAt(hunks: Hunk[], cursor: number): number {
  return Math.max(
    0,
    hunks.findIndex(({ to }) => cursor < to),
  );
}

function tintHunk({ doc }: EditorState, hunk: Hunk, isCurrent: boolean): Range<Decoration>[] {
  const first = doc.lineAt(hunk.from);
  const divider = doc.lineAt(first.to + 1 + hunk.branch.length).number;
  const last = doc.lineAt(hunk.to - 1).number;
  const ranges: Range<Decoration>[] = [];
  for (let line = first.number; line <= last; line += 1) {
    const side = line < divider ? tints.branch : tints.proposal;
    const tint = [first.number, divider, last].includes(line) ? tints.marker : side;
    ranges.push(...(isCurrent ? [tint, tints.current] : [tint]).map((one) => one.range(doc.line(line).from)));
  }
  return ranges;
}

function Progress({ text, texts }: { text: string; texts: Texts }): ReactNode {
  const line = firstMarkerLine(text, texts);
  return line === null ? (
    "No conflict is left"
  ) : (
    <span className="text-attention">A marker is left on line {line}</span>
  );
}

type ResultPaneProps = { texts: Texts; text: string; onChange: (text: string) => void; onMove: (spot: Spot) => void };

export function ResultPane({ texts, text, onChange, onMove }: ResultPaneProps): ReactNode {
  const [view, setView] = useState<EditorView>();
  const [cursor, setCursor] = useState(0);
  const hunks = useMemo(() => hunksIn(text, texts), [text, texts]);
  const index = indexAt(hunks, cursor);
  const extensions = useMemo(() => {
    const tinted = EditorView.decorations.compute(["doc", "selection"], (state) => {
      const found = hunksIn(state.doc.toString(), texts);
      const current = indexAt(found, state.selection.main.head);
      return Decoration.set(
        found.flatMap((hunk, place) => tintHunk(state, hunk, place === current)),
        true,
      );
    });
    return [paneExtensions("Result", false), tinted];
  }, [texts]);
  const followCursor = useCallback(({ state }: ViewUpdate) => setCursor(state.selection.main.head), []);

  function go(editor: EditorView, step: number): void {
    const { doc, selection } = editor.state;
    const found = hunksIn(doc.toString(), texts);
    const hunk = found.at((indexAt(found, selection.main.head) + step) % found.length);
    if (hunk) {
      const line = doc.lineAt(hunk.from).number;
      editor.dispatch({ selection: { anchor: hunk.from } });
      revealLine(editor, line);
      onMove({ text: doc.toString(), line });
    }
  }

  function settle(sides: Side[]): void {
    const hunk = hunks[index];
    if (view && hunk) {
      const changes = { from: hunk.from, to: hunk.to, insert: take(hunk, sides, text, texts) };
      view.dispatch({ changes, selection: { anchor: hunk.from }, userEvent: "input.take" });
      go(view, 0);
    }
  }

  function start(editor: EditorView): void {
    setView(editor);
    go(editor, 0);
  }

  return (
    <div className="overflow-clip rounded-lg border">
      <div className="sticky top-0 z-10 flex flex-wrap items-center gap-x-3 gap-y-1 border-b bg-subtle px-3 py-1.5">
        <h3 className="font-medium">Result</h3>
        <p role="status" className="text-muted tabular-nums">
          {hunks.length > 0 ? `Conflict ${index + 1} of ${hunks.length}` : <Progress text={text} texts={texts} />}
        </p>
        <div className="flex min-h-7 grow max-md:justify-end">
          {hunks.length > 1 && (
            <>
              <Button variant="ghost" size="icon" aria-label="Previous conflict" onClick={() => view && go(view, -1)}>
                <ChevronUp />
              </Button>
              <Button variant="ghost" size="icon" aria-label="Next conflict" onClick={() => view && go(view, 1)}>
                <ChevronDown />
              </Button>
            </>
          )}
        </div>
        <div className="flex gap-1.5 max-md:w-full max-md:pb-1">
          {offers.map(({ label, sides }) => (
            <Button
              key={label}
              size="sm"
              disabled={hunks.length === 0}
              onClick={() => settle(sides)}
              className="max-md:shrink! max-md:grow max-md:whitespace-normal! max-md:px-1.5! max-md:text-xs"
            >
              {label}
            </Button>
          ))}
        </div>
      </div>
      <div className="isolate h-96 lg:h-[max(18rem,100dvh-36rem)] outline-accent -outline-offset-1 has-[.cm-focused]:outline-1">
        <CodeMirror
          {...paneProps}
          value={text}
          extensions={extensions}
          onChange={onChange}
          onUpdate={followCursor}
          onCreateEditor={start}
        />
      </div>
    </div>
  );
}
