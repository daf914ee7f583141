"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { useUnits } from "../units";
import { wordsOf } from "./describe-node";
import { ForkCount, NeedMark, NodeCost, NodeIcon, needAt } from "./marks";
import { ancestorsOf, type TreeNode } from "./nodes";
import { canCollapse, type Folding } from "./use-folding";

const ROW_PX = 60;
const INDENT_PX = 16;
const DEEPEST_INDENT = 5;

type RowProps = { node: TreeNode /** Left out while a search has the list. */; folding: Folding | undefined };

function NodeRow({ node, folding }: RowProps): ReactNode {
  const { selectedNode, select } = useUnits();
  const { title, gist } = wordsOf(node);
  const isCollapsed = folding?.collapsed.has(node.id) ?? false;
  const need = needAt(node, isCollapsed);
  const depth = folding ? ancestorsOf(node).filter(({ kind }) => kind === "unit").length : 0;
  return (
    <div
      className={clsx("flex h-full has-aria-pressed:bg-accent-soft", need ? "bg-attention-soft" : "hover:bg-subtle")}
    >
      <button
        type="button"
        data-row
        aria-pressed={selectedNode?.id === node.id}
        onClick={() => select(node.id)}
        className="flex min-w-0 grow items-center gap-2.5 px-3.5 text-left -outline-offset-2 not-last:pr-0"
      >
        <span style={{ marginLeft: Math.min(depth, DEEPEST_INDENT) * INDENT_PX }} className="flex">
          <NodeIcon node={node} />
        </span>
        <span className="min-w-0 grow">
          <span className={clsx("block truncate", node.kind === "unit" && "font-medium")}>{title}</span>
          <span className="flex items-center gap-1.5 text-muted text-xs *:not-last:h-5 *:last:truncate">
            <NeedMark need={need} />
            <ForkCount node={node} />
            <span>{gist}</span>
          </span>
        </span>
        <span className="text-muted text-xs max-md:hidden">
          <NodeCost node={node} />
        </span>
      </button>
      {folding && canCollapse(node) && (
        <button
          type="button"
          aria-label={`${isCollapsed ? "Expand" : "Collapse"} ${title}`}
          onClick={() => folding.toggle(node)}
          className="grid w-11 shrink-0 place-items-center text-muted -outline-offset-2 hover:text-fg"
        >
          <ChevronRight className={clsx("transition-transform", !isCollapsed && "rotate-90")} />
        </button>
      )}
    </div>
  );
}

export function TreeList({ folding, found }: { folding: Folding; found: Set<TreeNode> | null }): ReactNode {
  const selectedId = useUnits().selectedNode?.id;
  const box = useRef<HTMLDivElement>(null);
  const nodes = found ? [...found] : folding.shown;
  const list = useVirtualizer({
    count: nodes.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_PX,
    overscan: 5,
  });
  const reveal = useEffectEvent((id: string | undefined) => {
    const index = nodes.findIndex((node) => node.id === id);
    if (index !== -1) {
      list.scrollToIndex(index);
    }
  });
  useEffect(() => reveal(selectedId), [selectedId]);
  return (
    <div ref={box} className="max-h-127 overflow-y-auto">
      {nodes.length === 0 && <p className="p-6 text-center text-muted">Nothing matches. Try fewer words.</p>}
      <ul aria-label="Nodes" style={{ height: list.getTotalSize() }} className="relative">
        {list.getVirtualItems().map(({ index, start }) => {
          const node = nodes[index];
          return (
            node && (
              <li
                key={node.id}
                aria-posinset={index + 1}
                aria-setsize={nodes.length}
                style={{ top: start, height: ROW_PX }}
                className={clsx("absolute inset-x-0", index > 0 && "border-t")}
              >
                <NodeRow node={node} folding={found ? undefined : folding} />
              </li>
            )
          );
        })}
      </ul>
    </div>
  );
}
