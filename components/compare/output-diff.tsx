import { type ReactNode, useMemo } from "react";
import PatchView from "@/components/diffs/patch-view";
import { useLayout } from "@/components/diffs/use-layout";
import { hunksBetween, MOST_EDITS } from "@/lib/base/hunks-between";

/** Every line of both texts as one hunk. */
function patchOf(from: string, to: string): string | null {
  return hunksBetween(`${from}\n`, `${to}\n`, from.length + to.length);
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
