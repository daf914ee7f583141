"use client";

import type { NodeProps } from "@xyflow/react";
import clsx from "clsx";
import { type ReactNode, useMemo, useState } from "react";
import { Canvas, edgesOf, Handles, nodeAt, openingView } from "@/components/teams/canvas";
import { NodeCost, NodeIcon, needAt } from "../tree/marks";
import { NodeCard } from "../tree/node-card";
import { useUnits } from "../units";
import { nest } from "./nest";

const HEIGHT = { least: 176, most: 560, margin: 96 };

function UnitNode({ id }: NodeProps): ReactNode {
  const node = useUnits().tree.byId.get(id);
  return (
    <>
      {node && <NodeCard node={node} need={needAt(node, true)} />}
      <Handles connectable={false} />
    </>
  );
}

function PlanNode({ id }: NodeProps): ReactNode {
  const { tree, selected, select } = useUnits();
  const node = tree.byId.get(id);
  const quiet = node?.unit.waits_for === "person" ? "border-attention" : "border-muted/60";
  return (
    <div className={clsx("size-full rounded-xl border border-dashed", selected?.id === id ? "border-accent" : quiet)}>
      {node && (
        <button
          type="button"
          aria-pressed={selected?.id === id}
          onClick={() => select(selected?.id === id ? "" : id)}
          className="pointer-events-auto flex h-10 max-w-full items-center gap-2 rounded-xl px-3.5"
        >
          <NodeIcon node={node} />
          <span className="truncate font-medium">{node.unit.title}</span>
          <span className="text-muted text-xs">
            <NodeCost node={node} />
          </span>
        </button>
      )}
      <Handles connectable={false} />
    </div>
  );
}

const nodeTypes = { unit: UnitNode, plan: PlanNode };

/** Which tasks wait for which. A rival is left out, since nothing waits for it. */
export default function UnitGraph(): ReactNode {
  const { byId, tree, selected } = useUnits();
  const topId = tree.top.id;
  const [openedOn] = useState(selected?.id);
  const { nodes, edges, height } = useMemo(() => {
    const shapes = [...byId.values()]
      .filter((unit) => unit.rival_of === null)
      .map(({ id, parent_id, depends_on }) => ({ id, parent_id, depends_on }));
    const placed = nest(shapes, topId);
    const bottom = Math.max(0, ...placed.map((place) => place.y + place.height));
    return {
      nodes: placed.map((place) => nodeAt(place.id, place.isGroup ? "plan" : "unit", place)),
      edges: edgesOf(shapes),
      height: Math.min(Math.max(bottom + HEIGHT.margin, HEIGHT.least), HEIGHT.most),
    };
  }, [byId, topId]);
  return (
    <div style={{ height }}>
      <Canvas
        key={nodes.length}
        aria-label="Task graph"
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        fitViewOptions={openingView(nodes, openedOn)}
        nodesDraggable={false}
        nodesConnectable={false}
        elementsSelectable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
      />
    </div>
  );
}
