"use client";

import { type Edge, Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Inbox, Snowflake } from "lucide-react";
import { createContext, type ReactNode, use, useMemo } from "react";
import { Canvas, edgesOf, Handles, nodeAt } from "@/components/teams/canvas";
import { type PipelineState, stages } from "./stages";

const GAP = 28;
const STAGE = { y: 92, height: 152 };
const SOURCE = { id: "work", width: 132, height: 32 };

/** The handle on which traffic arrives. */
const TOP = "top";

const StateContext = createContext<PipelineState | null>(null);

function StageNode({ id }: NodeProps): ReactNode {
  const state = use(StateContext);
  const Stage = stages.find((stage) => stage.id === id)?.Stage;
  return (
    <div className="nopan pointer-events-auto size-full cursor-auto">
      {state && Stage && <Stage {...state} />}
      <Handles connectable={false} />
      <Handle id={TOP} type="target" position={Position.Top} isConnectable={false} className="invisible" />
    </div>
  );
}

function SourceNode(): ReactNode {
  const frozen = use(StateContext)?.agent.frozen;
  return (
    <div className="flex size-full items-center justify-center gap-2 rounded-full border border-line-strong bg-page font-medium">
      {frozen ? <Snowflake className="text-attention" /> : <Inbox className="text-muted" />}
      {frozen ? "Frozen" : "New work"}
      <Handle type="source" position={Position.Bottom} isConnectable={false} className="invisible" />
    </div>
  );
}

const nodeTypes = { stage: StageNode, source: SourceNode };

function leftOf(index: number): number {
  return stages.slice(0, index).reduce((x, { width }) => x + width + GAP, 0);
}

const stageNodes = stages.map(({ id, width }, index): Node => {
  const node = nodeAt(id, "stage", { ...STAGE, x: leftOf(index), width });
  const top = { id: TOP, type: "target", position: Position.Top, x: width / 2, y: -1 } as const;
  return { ...node, handles: [...(node.handles ?? []), top] };
});

const sourceNode: Node = {
  ...nodeAt(SOURCE.id, "source", { ...SOURCE, x: leftOf(stages.length - 1) - GAP - SOURCE.width / 2, y: 0 }),
  handles: [{ type: "source", position: Position.Bottom, x: SOURCE.width / 2, y: SOURCE.height }],
};

const nodes = [...stageNodes, sourceNode];
const steps = edgesOf(
  stages.map(({ id }, index) => ({
    id,
    depends_on: stages
      .slice(0, index)
      .slice(-1)
      .map((one) => one.id),
  })),
);

function trafficTo(target: string, percent: number): Edge {
  return {
    id: `${SOURCE.id}>${target}`,
    source: SOURCE.id,
    target,
    targetHandle: TOP,
    label: `${percent}%`,
    ariaLabel: `${percent}% of new work goes to ${target}`,
    labelStyle: { fill: "var(--color-fg)", fontSize: 12, fontWeight: 600 },
    labelBgStyle: { fill: "var(--color-subtle)" },
    labelBgPadding: [6, 2],
    markerEnd: undefined,
    style: percent > 0 ? { stroke: "var(--color-accent)", strokeWidth: 1 + percent / 40 } : { strokeDasharray: "3 3" },
  };
}

export default function PipelineGraph(state: PipelineState): ReactNode {
  const { frozen, stable, canary } = state.agent;
  const toCanary = frozen ? 0 : (canary?.traffic_percent ?? 0);
  const toStable = frozen ? 0 : (stable?.traffic_percent ?? 0);
  const released = stable !== null;
  const edges = useMemo(() => {
    const toSaved = frozen ? 0 : 100;
    const traffic = released
      ? [trafficTo("canary", toCanary), trafficTo("stable", toStable)]
      : [{ ...trafficTo("stable", toSaved), label: `${toSaved}%, saved definition` }];
    return [...steps, ...traffic];
  }, [frozen, released, toCanary, toStable]);
  return (
    <StateContext value={state}>
      <Canvas
        aria-label="Release pipeline"
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        fitViewOptions={{ maxZoom: 1, padding: { x: "16px", top: "16px", bottom: "48px" } }}
        // A node that was out of view would take its open dialog with it.
        onlyRenderVisibleElements={false}
        nodesDraggable={false}
        nodesConnectable={false}
        elementsSelectable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        selectionKeyCode={null}
      />
    </StateContext>
  );
}
