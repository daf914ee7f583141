"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { useWide } from "@/components/ui/use-wide";
import { type PipelineState, stages } from "./stages";

const PipelineGraph = dynamic(() => import("./graph"), { ssr: false });

/** A graph where there is room for one, and otherwise a list of the same stages. */
export function Pipeline(state: PipelineState): ReactNode {
  if (useWide("xl")) {
    return (
      <div className="h-77 overflow-hidden rounded-lg border bg-subtle">
        <PipelineGraph {...state} />
      </div>
    );
  }
  return (
    <ol aria-label="Release pipeline" className="grid gap-2 md:grid-cols-2">
      {stages.map(({ id, Stage }) => (
        <li key={id} className="md:first:col-span-2">
          <Stage {...state} />
        </li>
      ))}
    </ol>
  );
}
