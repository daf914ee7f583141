"use client";

import { Panel, useReactFlow, useViewportStore } from "@xyflow/react";
import { type PointerEvent, type ReactNode, useMemo } from "react";
import type { Size } from "@/components/teams/arrange";
import type { Tone } from "@/components/ui/tone";
import { lookOf } from "./describe-node";
import type { Layout } from "./lay-out";
import type { TreeNode } from "./nodes";

const BOX = { width: 120, height: 112 };
const LARGEST_SCALE = 0.1;
const SMALLEST_MARK = 2;
const RIM = 3;

/** In the order of painting, so that amber is never covered. */
const FILLS: [Tone, string][] = [
  ["unsure", "fill-line-strong"],
  ["neutral", "fill-line-strong"],
  ["ok", "fill-ok/60"],
  ["active", "fill-accent"],
  ["danger", "fill-danger"],
  ["attention", "fill-attention"],
];

type Scale = { x: number; y: number };

/** A status can be amber while the decision waits at another node, and only that one is amber here. */
function toneOf(node: TreeNode): Tone {
  const { tone } = lookOf(node);
  if (node.need !== null) {
    return "attention";
  }
  return tone === "attention" ? "neutral" : tone;
}

function outlinesOf({ spots }: Layout, scale: Scale): Map<Tone, string> {
  const outlines = new Map<Tone, string>();
  for (const { node, x, y, width, height } of spots.values()) {
    const tone = toneOf(node);
    const [across, down] = [width * scale.x, height * scale.y].map((side) => Math.max(side, SMALLEST_MARK));
    const corner = `${(x * scale.x).toFixed(1)},${(y * scale.y).toFixed(1)}`;
    outlines.set(tone, `${outlines.get(tone) ?? ""}M${corner}h${across}v${down}h-${across}z`);
  }
  return outlines;
}

function within(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The part of the tree that is in view. */
function Window({ scale, size }: { scale: Scale; size: Size }): ReactNode {
  const { transform, width, height } = useViewportStore();
  const [x, y, zoom] = transform;
  const across = (at: number): number => within(((at - x) / zoom) * scale.x, -RIM, size.width + RIM);
  const down = (at: number): number => within(((at - y) / zoom) * scale.y, -RIM, size.height + RIM);
  return (
    <rect
      x={across(0)}
      y={down(0)}
      width={across(width) - across(0)}
      height={Math.max(down(height) - down(0), SMALLEST_MARK)}
      rx={2}
      className="fill-accent/5 stroke-accent/70"
    />
  );
}

/** React Flow's own keeps proportions, which makes a tall tree a hairline, and it draws an element for each node. */
export function Minimap({ layout }: { layout: Layout }): ReactNode {
  const flow = useReactFlow();
  const { scale, outlines } = useMemo(() => {
    const x = Math.min(BOX.width / layout.width, LARGEST_SCALE);
    const y = Math.min(BOX.height / layout.height, LARGEST_SCALE);
    return { scale: { x, y }, outlines: outlinesOf(layout, { x, y }) };
  }, [layout]);
  const size = { width: layout.width * scale.x, height: layout.height * scale.y };

  function follow({ buttons, clientX, clientY, currentTarget, pointerId }: PointerEvent<SVGSVGElement>): void {
    if (buttons === 1) {
      currentTarget.setPointerCapture(pointerId);
      const { left, top } = currentTarget.getBoundingClientRect();
      const x = within(clientX - left, 0, size.width) / scale.x;
      const y = within(clientY - top, 0, size.height) / scale.y;
      void flow.setCenter(x, y, { zoom: flow.getZoom() });
    }
  }

  return (
    <Panel position="bottom-right" className="m-2! mb-6! rounded-lg border bg-page p-2">
      <svg
        role="img"
        aria-label="Minimap"
        {...size}
        onPointerDown={follow}
        onPointerMove={follow}
        className="cursor-pointer touch-none overflow-visible"
      >
        {FILLS.map(([tone, fill]) => (
          <path key={tone} d={outlines.get(tone)} className={fill} />
        ))}
        <Window scale={scale} size={size} />
      </svg>
    </Panel>
  );
}
