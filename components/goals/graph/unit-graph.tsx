"use client";

import { useQuery } from "@tanstack/react-query";
import type { NodeProps } from "@xyflow/react";
import clsx from "clsx";
import { type ReactNode, useMemo, useState } from "react";
import { api } from "@/components/api/client";
import { Canvas, edgesOf, Handles, nodeAt, openingView } from "@/components/teams/canvas";
import type { GoalView } from "@/lib/goals/schema";
import { useUnits } from "../units";
import { nest, type Shape } from "./nest";
import { UnitCost, UnitIcon, UnitLines } from "./unit-card";

const HEIGHT = { least: 176, most: 420, margin: 96 };

function UnitNode({ id }: NodeProps): ReactNode {
  const { byId, selected, select } = useUnits();
  const unit = byId.get(id);
  return (
    <>
      <button
        type="button"
        title={unit?.title}
        aria-pressed={selected?.id === id}
        onClick={() => select(selected?.id === id ? "" : id)}
        className={clsx(
          "pointer-events-auto flex size-full flex-col justify-center gap-0.5 rounded-lg border px-3 text-left",
          "ring-accent aria-pressed:border-accent aria-pressed:ring-1",
          unit?.waits_for === "person" ? "border-attention/50 bg-attention-soft" : "border-line-strong bg-page",
        )}
      >
        {unit && <UnitLines unit={unit} />}
      </button>
      <Handles connectable={false} />
    </>
  );
}

function PlanNode({ id }: NodeProps): ReactNode {
  const { byId, selected, select } = useUnits();
  const unit = byId.get(id);
  const quiet = unit?.waits_for === "person" ? "border-attention" : "border-muted/60";
  return (
    <div className={clsx("size-full rounded-xl border border-dashed", selected?.id === id ? "border-accent" : quiet)}>
      {unit && (
        <button
          type="button"
          aria-pressed={selected?.id === id}
          onClick={() => select(selected?.id === id ? "" : id)}
          className="pointer-events-auto flex h-10 max-w-full items-center gap-2 rounded-xl px-3.5"
        >
          <UnitIcon unit={unit} />
          <span className="truncate font-medium">{unit.title}</span>
          <span className="text-muted text-xs">
            <UnitCost unit={unit} />
          </span>
        </button>
      )}
      <Handles connectable={false} />
    </div>
  );
}

const nodeTypes = { unit: UnitNode, plan: PlanNode };

const NO_SHAPES: Shape[] = [];

function shapesOf({ units }: GoalView): Shape[] {
  return units.map(({ id, parent_id, depends_on }) => ({ id, parent_id, depends_on }));
}

/** React Query keeps a selection's identity while it is equal, so only a new unit lays the graph out again. */
export default function UnitGraph({ goal: { id, root } }: { goal: GoalView }): ReactNode {
  const shapes = useQuery(api.goals.get.queryOptions({ input: { id }, select: shapesOf })).data ?? NO_SHAPES;
  const [openedOn] = useState(useUnits().selected?.id);
  const { nodes, edges, height } = useMemo(() => {
    const placed = nest(shapes, root.id);
    const bottom = Math.max(...placed.map((place) => place.y + place.height));
    return {
      nodes: placed.map((place) => nodeAt(place.id, place.isGroup ? "plan" : "unit", place)),
      edges: edgesOf(shapes),
      height: Math.min(Math.max(bottom + HEIGHT.margin, HEIGHT.least), HEIGHT.most),
    };
  }, [shapes, root.id]);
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
