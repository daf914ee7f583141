import { createPatch } from "diff";
import { type ReactNode, useMemo } from "react";
import PatchView from "@/components/diffs/patch-view";
import { useLayout } from "@/components/diffs/use-layout";

/** The comparison runs in the page, which a longer one would hold up. */
const MOST_EDITS = 2000;

/** Every line of both texts as one hunk. Empty when they are the same, and null when they are too far apart. */
function patchOf(from: string, to: string): string | null {
  const options = { context: from.length + to.length, maxEditLength: MOST_EDITS };
  const patch = createPatch("output", `${from}\n`, `${to}\n`, undefined, undefined, options);
  return patch === undefined ? null : (/^@@ .*/ms.exec(patch)?.[0] ?? "");
}

export default function OutputDiff({ from, to }: { from: string; to: string }): ReactNode {
  const [layout] = useLayout();
  const patch = useMemo(() => patchOf(from, to), [from, to]);
  if (!patch) {
    return (
      <p className="text-muted">
        {patch === null
          ? `More than ${MOST_EDITS} lines differ, so read the two above.`
          : "Their outputs are the same."}
      </p>
    );
  }
  return (
    <figure aria-label="Diff of the outputs" className="overflow-clip rounded-lg border">
      <PatchView path="output.md" patch={patch} only={null} layout={layout} />
    </figure>
  );
}
