import type { TreeDecision, TreeProposal, TreeView } from "@/lib/goals/exploration/tree-schema";
import type { UnitView } from "@/lib/goals/schema";

/** All that a page knows of a goal's tree. */
export type Records = Pick<TreeView, "goal" | "seq"> & {
  units: ReadonlyMap<string, UnitView>;
  proposals: ReadonlyMap<string, TreeProposal>;
  decisions: ReadonlyMap<string, TreeDecision>;
};

/** A map that nothing changed keeps its identity, so that nothing is made from it again. */
function merge<Item extends { id: string }>(
  held: ReadonlyMap<string, Item> | undefined,
  items: Item[],
): ReadonlyMap<string, Item> {
  if (held && items.length === 0) {
    return held;
  }
  return new Map([...(held?.values() ?? []), ...items].map((item) => [item.id, item]));
}

export function takeIn(held: Records | undefined, { goal, seq, whole, ...lists }: TreeView): Records {
  const kept = whole ? undefined : held;
  return {
    goal,
    seq,
    units: merge(kept?.units, lists.units),
    proposals: merge(kept?.proposals, lists.proposals),
    decisions: merge(kept?.decisions, lists.decisions),
  };
}
