"use client";

import "@xyflow/react/base.css";
import {
  Background,
  type Edge,
  type FitViewOptions,
  Handle,
  MarkerType,
  type Node,
  Panel,
  Position,
  ReactFlow,
  type ReactFlowProps,
  useReactFlow,
} from "@xyflow/react";
import clsx from "clsx";
import { Maximize, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { Link, Place } from "./arrange";

/** More than this many cards cannot be read at once, so a larger graph opens on those near one of them. */
const MOST_IN_VIEW = 40;
const NEAR = { x: 640, y: 320 };

/** With its size and handles stated, a node needs no measuring, so one that is out of view is never drawn. */
export function nodeAt(id: string, type: string, { x, y, width, height }: Place): Node {
  const handles: Node["handles"] = [
    { type: "target", position: Position.Left, x: -1, y: height / 2 },
    { type: "source", position: Position.Right, x: width, y: height / 2 },
  ];
  return { id, type, position: { x, y }, width, height, measured: { width, height }, handles, data: {} };
}

export function edgesOf(links: Link[]): Edge[] {
  return links.flatMap(({ id, depends_on }) =>
    depends_on.map((source) => ({ id: `${source}>${id}`, source, target: id })),
  );
}

export function openingView(nodes: Node[], focusId?: string): FitViewOptions {
  const whole: FitViewOptions = { maxZoom: 1, padding: "24px" };
  if (nodes.length <= MOST_IN_VIEW) {
    return whole;
  }
  const leftmost = nodes.reduce((one, other) => (other.position.x < one.position.x ? other : one));
  const { x, y } = (nodes.find(({ id }) => id === focusId) ?? leftmost).position;
  const near = nodes.filter(({ position }) => Math.abs(position.x - x) < NEAR.x && Math.abs(position.y - y) < NEAR.y);
  return { ...whole, nodes: near };
}

export function Handles({ connectable }: { connectable: boolean }): ReactNode {
  const look = connectable ? "size-3 rounded-full border border-muted bg-page! hover:bg-accent!" : "invisible";
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={connectable} className={look} />
      <Handle type="source" position={Position.Right} isConnectable={connectable} className={look} />
    </>
  );
}

function ZoomButtons(): ReactNode {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-left" className="m-2! flex rounded-lg border bg-page">
      <Button variant="ghost" size="icon" aria-label="Zoom out" onClick={() => flow.zoomOut()}>
        <Minus />
      </Button>
      <Button variant="ghost" size="icon" aria-label="Zoom in" onClick={() => flow.zoomIn()}>
        <Plus />
      </Button>
      <Button
        variant="ghost"
        size="icon"
        aria-label="Fit to view"
        onClick={() => flow.fitView(openingView(flow.getNodes()))}
      >
        <Maximize />
      </Button>
    </Panel>
  );
}

const arrows = { markerEnd: { type: MarkerType.ArrowClosed, width: 16, height: 16 } };

/** React Flow in the app's colours. The wheel scrolls the page; a pinch or the buttons zoom. */
export function Canvas({ children, ...props }: ReactFlowProps): ReactNode {
  return (
    <ReactFlow
      fitView
      fitViewOptions={openingView(props.nodes ?? [])}
      minZoom={0.3}
      maxZoom={1.5}
      onlyRenderVisibleElements
      zoomOnScroll={false}
      zoomOnDoubleClick={false}
      preventScrolling={false}
      nodesFocusable={false}
      defaultEdgeOptions={arrows}
      defaultMarkerColor={null}
      className={clsx(
        "[--xy-background-color:var(--color-subtle)] [--xy-background-pattern-color:var(--color-line-strong)]",
        "[--xy-edge-stroke-selected:var(--color-accent)] [--xy-edge-stroke:var(--color-muted)]",
        "[--xy-attribution-background-color:var(--color-subtle)] [&_a]:text-muted!",
      )}
      {...props}
    >
      <Background gap={20} />
      <ZoomButtons />
      {children}
    </ReactFlow>
  );
}
