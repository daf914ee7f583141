"use client";

import { createContext, type ReactNode, use, useMemo } from "react";
import { useUrlState } from "@/components/ui/use-url-state";
import type { UnitView } from "@/lib/goals/schema";
import { growTree, isWholeGoal, type Tree, type TreeNode } from "./tree/nodes";
import type { Records } from "./tree/records";

type Units = {
  byId: ReadonlyMap<string, UnitView>;
  tree: Tree;
  selectedNode: TreeNode | undefined;
  /** The unit that the selected node is, or belongs to. */
  selected: UnitView | undefined;
  /** Takes the id of any node, or "" for none. */
  select(id: string): void;
};

const UnitsContext = createContext<Units | null>(null);

/** A goal's tree, and its selection: `?unit=` names a unit, and `?node=` something that happened to it. */
export function UnitsProvider({ records, children }: { records: Records; children: ReactNode }): ReactNode {
  const { units, proposals, decisions } = records;
  const tree = useMemo(() => growTree({ units, proposals, decisions }), [units, proposals, decisions]);
  const [unitId, setUnitId] = useUrlState("unit");
  const [nodeId, setNodeId] = useUrlState("node");
  const selectedNode = tree.byId.get(nodeId) ?? tree.byId.get(unitId);

  function select(id: string): void {
    const node = tree.byId.get(id);
    setNodeId(node && node.kind !== "unit" ? id : "");
    setUnitId(node?.unit.id ?? id);
  }

  const value = { byId: units, tree, selectedNode, selected: selectedNode?.unit, select };
  return <UnitsContext value={value}>{children}</UnitsContext>;
}

export function useUnits(): Units {
  const units = use(UnitsContext);
  if (units === null) {
    throw new Error("useUnits works only on a goal's page.");
  }
  return units;
}

/** A unit's title, which selects it. The goal's own goes unnamed, since the page is about it. */
export function UnitName({ id }: { id: string | null }): ReactNode {
  const { byId, select } = useUnits();
  const unit = byId.get(id ?? "");
  if (!unit || isWholeGoal(unit)) {
    return null;
  }
  return (
    <button
      type="button"
      title={unit.title}
      onClick={() => select(unit.id)}
      className="min-h-6 min-w-0 truncate rounded text-left text-muted underline-offset-2 hover:text-fg hover:underline"
    >
      {unit.title}
    </button>
  );
}
