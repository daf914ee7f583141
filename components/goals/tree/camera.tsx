"use client";

import { useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Layout } from "./lay-out";

export const MARGIN = 28;

export const OPENING: Viewport = { x: MARGIN, y: MARGIN, zoom: 1 };

/** Any smaller and the cards cannot be read, so a wider tree is left to overflow. */
const LEAST_FIT = 0.8;
const GLIDE_MS = 160;

/** How far a span must move to lie within `room`: to its edge if it is near, and otherwise to its middle. */
function shiftInto(room: number, start: number, length: number): number {
  const shift = Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
  return Math.abs(shift) > room / 2 ? (room - length) / 2 - start : shift;
}

type CameraProps = { layout: Layout; selectedId: string | undefined; onFit: (zoom: number) => void };

/** Fits the tree's width until someone moves the view, and brings each newly selected node into it. */
export function Camera({ layout, selectedId, onFit }: CameraProps): null {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const fitted = useRef(OPENING.zoom);
  const isReady = flow.viewportInitialized && width > 0;
  const fit = Math.min(Math.max((width - 2 * MARGIN) / layout.width, LEAST_FIT), 1);

  const zoomTo = useEffectEvent((zoom: number) => {
    const view = flow.getViewport();
    if (view.x === OPENING.x && view.y === OPENING.y && view.zoom === fitted.current) {
      fitted.current = zoom;
      onFit(zoom);
      void flow.setViewport({ ...OPENING, zoom });
    }
  });

  const reveal = useEffectEvent((id: string) => {
    const spot = layout.spots.get(id);
    const { x, y, zoom } = flow.getViewport();
    const across = spot ? shiftInto(width, x + spot.x * zoom, spot.width * zoom) : 0;
    const down = spot ? shiftInto(height, y + spot.y * zoom, spot.height * zoom) : 0;
    if (across !== 0 || down !== 0) {
      const glides = Math.abs(down) < height && !matchMedia("(prefers-reduced-motion: reduce)").matches;
      const motion = { duration: glides ? GLIDE_MS : 0, interpolate: "linear" } as const;
      void flow.setViewport({ x: x + across, y: y + down, zoom }, motion);
    }
  });

  /** Collapsing shortens the tree, and the canvas with it, which can leave the view on nothing. */
  const keepInSight = useEffectEvent((room: number, length: number) => {
    const { y, zoom } = flow.getViewport();
    const id = selectedId !== undefined && layout.spots.has(selectedId) ? selectedId : layout.spots.keys().next().value;
    if (id !== undefined && (y > room - MARGIN || y + length * zoom < MARGIN)) {
      reveal(id);
    }
  });

  useEffect(() => {
    if (isReady) {
      zoomTo(fit);
    }
  }, [isReady, fit]);

  useEffect(() => {
    if (isReady && selectedId !== undefined) {
      reveal(selectedId);
    }
  }, [isReady, selectedId]);

  useEffect(() => {
    if (isReady) {
      keepInSight(height, layout.height);
    }
  }, [isReady, height, layout.height]);

  return null;
}
