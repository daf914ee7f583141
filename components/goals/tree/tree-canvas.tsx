"use client";

import type { Edge, EdgeProps, Node, NodeProps } from "@xyflow/react";
import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { Canvas, Handles, nodeAt } from "@/components/teams/canvas";
import { useUnits } from "../units";
import { Camera, MARGIN, OPENING } from "./camera";
import { lookOf, wordsOf } from "./describe-node";
import { type Layout, layOut, lineBetween, type Spot } from "./lay-out";
import { needAt } from "./marks";
import { Minimap } from "./minimap";
import { NodeCard } from "./node-card";
import { ancestorsOf, isFork, type TreeNode, walk } from "./nodes";
import { canCollapse, type Folding } from "./use-folding";
import { useKeys } from "./use-keys";

export type TreeCanvasProps = {
  folding: Folding /** Null while nothing is searched for. */;
  found: Set<TreeNode> | null;
};

type Line = Edge<{ path: string; look: string }>;

const HEIGHT = { least: 208, most: 640, footer: 80 };

const DrawingContext = createContext<TreeCanvasProps | null>(null);

function Toggle({ node, folding }: { node: TreeNode; folding: Folding }): ReactNode {
  const isCollapsed = folding.collapsed.has(node.id);
  const hidden = isCollapsed && `+${walk(node).length - 1}`;
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={hidden ? `Expand ${node.unit.title}, ${hidden}` : `Collapse ${node.unit.title}`}
      onClick={() => folding.toggle(node)}
      className={clsx(
        "pointer-events-auto absolute top-1/2 left-full -ml-2.5 grid h-5 min-w-5 -translate-y-1/2 place-items-center",
        "rounded-full border border-line-strong bg-page font-medium text-[11px] text-muted tabular-nums hover:text-fg",
        isCollapsed && "px-1.5",
      )}
    >
      {hidden || <ChevronLeft className="size-3" />}
    </button>
  );
}

function Card({ id }: NodeProps): ReactNode {
  const node = useUnits().tree.byId.get(id);
  const drawing = use(DrawingContext);
  if (!node || !drawing) {
    return null;
  }
  const { folding, found } = drawing;
  return (
    <div className={clsx("size-full animate-appear transition-opacity", found?.has(node) === false && "opacity-30")}>
      <NodeCard node={node} need={needAt(node, folding.collapsed.has(id))} tabIndex={-1} />
      {canCollapse(node) && <Toggle node={node} folding={folding} />}
      <Handles connectable={false} />
    </div>
  );
}

function Stroke({ data }: EdgeProps<Line>): ReactNode {
  return <path d={data?.path} className={clsx("fill-none stroke-[1.5]", data?.look)} />;
}

const nodeTypes = { card: Card };
const edgeTypes = { stroke: Stroke };

function lineOf(id: string, from: Spot, to: Spot, look: string): Line {
  return { id, type: "stroke", source: from.node.id, target: to.node.id, data: { path: lineBetween(from, to), look } };
}

/** An edge is drawn whenever the box around its ends is in view, so each starts at the nearest node on its way. */
function linesOf({ spots }: Layout): Line[] {
  const above = new Map<TreeNode | null, Spot>();
  return [...spots.values()].flatMap((spot) => {
    const { parent, id } = spot.node;
    const origin = spots.get(parent?.id ?? "");
    const from = above.get(parent) ?? origin;
    if (origin && spot.y > origin.y + origin.height) {
      above.set(parent, spot);
    }
    const look = isFork(spot.node) ? "stroke-accent/60 [stroke-dasharray:4_4]" : "stroke-line-strong";
    return from ? lineOf(id, from, spot, look) : [];
  });
}

function trailTo({ spots }: Layout, node: TreeNode): Line[] {
  return [node, ...ancestorsOf(node)].flatMap(({ id, parent }) => {
    const [from, to] = [spots.get(parent?.id ?? ""), spots.get(id)];
    return from && to ? lineOf(`trail-${id}`, from, to, "stroke-accent") : [];
  });
}

function spell(node: TreeNode): string {
  const { sort, title } = wordsOf(node);
  return [sort, title, lookOf(node).label, node.need].filter(Boolean).join(", ");
}

export default function TreeCanvas({ folding, found }: TreeCanvasProps): ReactNode {
  const { selectedNode } = useUnits();
  const layout = useMemo(() => layOut(folding.shown), [folding.shown]);
  const nodes = useMemo((): Node[] => [...layout.spots].map(([id, spot]) => nodeAt(id, "card", spot)), [layout]);
  const lines = useMemo(() => linesOf(layout), [layout]);
  const edges = useMemo(
    () => (selectedNode ? [...lines, ...trailTo(layout, selectedNode)] : lines),
    [lines, layout, selectedNode],
  );
  const onKeyDown = useKeys(layout, folding);
  const [fit, setFit] = useState(OPENING.zoom);
  const wanted = layout.height * fit + 2 * MARGIN + HEIGHT.footer;
  const overflows = wanted > HEIGHT.most;
  return (
    <div style={{ height: overflows ? `max(${HEIGHT.most}px, 100dvh - 16rem)` : Math.max(wanted, HEIGHT.least) }}>
      <DrawingContext value={{ folding, found }}>
        <Canvas
          aria-label="Decision Tree. The arrow keys move, and Enter collapses or expands."
          tabIndex={0}
          onKeyDown={onKeyDown}
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          edgeTypes={edgeTypes}
          fitView={false}
          defaultViewport={OPENING}
          panOnScroll={overflows}
          preventScrolling={overflows}
          panActivationKeyCode={null}
          nodesDraggable={false}
          nodesConnectable={false}
          elementsSelectable={false}
          edgesFocusable={false}
          deleteKeyCode={null}
        >
          <Camera layout={layout} selectedId={selectedNode?.id} onFit={setFit} />
          <Minimap layout={layout} />
        </Canvas>
      </DrawingContext>
      <p aria-live="polite" className="sr-only">
        {selectedNode && spell(selectedNode)}
      </p>
    </div>
  );
}
