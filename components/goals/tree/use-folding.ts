"use client";

import { useMemo, useState } from "react";
import { useUnits } from "../units";
import { ancestorsOf, type TreeNode, walk } from "./nodes";

export type Folding = {
  /** The nodes that no collapsed one hides, in the order of `walk`. */
  shown: TreeNode[];
  collapsed: ReadonlySet<string>;
  toggle(node: TreeNode): void;
  /** Expands all if any is collapsed, and otherwise collapses each unit under the top one. */
  toggleAll(): void;
};

export function canCollapse({ kind, children }: TreeNode): boolean {
  return kind === "unit" && children.length > 0;
}

/** Which subtrees are collapsed. The selected node is never hidden: selecting it opens the way to it. */
export function useFolding(): Folding {
  const { tree, selectedNode, select } = useUnits();
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const [openedFor, setOpenedFor] = useState(selectedNode?.id);
  const above = new Set(selectedNode && ancestorsOf(selectedNode).map(({ id }) => id));
  if (openedFor !== selectedNode?.id) {
    setOpenedFor(selectedNode?.id);
    if ([...above].some((id) => collapsed.has(id))) {
      setCollapsed(new Set([...collapsed].filter((id) => !above.has(id))));
    }
  }

  function collapse(ids: string[]): void {
    setCollapsed(new Set(ids));
    const hider = ids.find((id) => above.has(id));
    if (hider !== undefined) {
      select(hider);
    }
  }

  return {
    shown: useMemo(() => walk(tree.top, collapsed), [tree, collapsed]),
    collapsed,
    toggle: ({ id }) => collapse(collapsed.has(id) ? [...collapsed].filter((one) => one !== id) : [...collapsed, id]),
    toggleAll: () => collapse(collapsed.size > 0 ? [] : tree.top.children.filter(canCollapse).map(({ id }) => id)),
  };
}
