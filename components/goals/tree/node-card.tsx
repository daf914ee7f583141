"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { useUnits } from "../units";
import { lookOf, wordsOf, workerOf } from "./describe-node";
import { ForkCount, NeedMark, NodeCost, NodeIcon } from "./marks";
import type { TreeNode } from "./nodes";

type NodeCardProps = { node: TreeNode; need: string | null; tabIndex?: number };

/** Work that was set aside recedes, so that the line which won stands out. */
function isSetAside(node: TreeNode): boolean {
  const status = node.kind === "proposal" ? node.proposal.status : node.unit.status;
  return ["cancelled", "superseded", "rejected"].includes(status) && lookOf(node).tone === "neutral";
}

/** It fills a box of a fixed size, so a change of status moves nothing. */
export function NodeCard({ node, need, tabIndex }: NodeCardProps): ReactNode {
  const { selectedNode, select } = useUnits();
  const { sort, title, gist } = wordsOf(node);
  const isUnit = node.kind === "unit";
  const isSelected = selectedNode?.id === node.id;
  const quiet = isSetAside(node) ? "border-dashed bg-subtle text-muted" : "bg-page";
  return (
    <button
      type="button"
      tabIndex={tabIndex}
      title={`${title}\n${gist}`}
      aria-pressed={isSelected}
      onClick={() => select(isSelected ? "" : node.id)}
      className={clsx(
        "pointer-events-auto relative flex size-full flex-col justify-center border px-3 text-left transition-colors",
        "ring-accent/25 aria-pressed:border-accent aria-pressed:border-solid aria-pressed:ring-3",
        isUnit ? "gap-px rounded-lg pr-3.5" : "rounded-2xl",
        need === null ? ["border-line-strong hover:border-muted", quiet] : "border-attention/60 bg-attention-soft",
      )}
    >
      <span className="flex w-full items-center gap-2 font-medium">
        <NodeIcon node={node} />
        <span className="truncate">{title}</span>
      </span>
      <span className="w-full truncate text-muted text-xs">{gist}</span>
      {isUnit && (
        <span className="flex w-full justify-between gap-2 text-muted text-xs">
          <span className="truncate">{[sort, workerOf(node.unit)].filter(Boolean).join(" · ")}</span>
          <NodeCost node={node} />
        </span>
      )}
      <span className="absolute -top-3.5 right-2 flex gap-1 *:h-5 *:text-[11px]">
        <NeedMark need={need} />
        <ForkCount node={node} />
      </span>
    </button>
  );
}
