"use client";

import { PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { useLiveOutput } from "@/components/api/live";
import { AgentName, useSpeaker } from "./agent-name";
import { Lane } from "./lane";
import { Line } from "./line";

const SHOWN_RUNS = 4;

function Writing({ runId, text }: { runId: string; text: string }): ReactNode {
  const unitId = useSpeaker(runId)?.unit_id ?? null;
  const headline = (
    <span className="text-muted">
      <AgentName runId={runId} /> is at work
    </span>
  );
  return (
    <Lane unitId={unitId} turns={unitId !== null}>
      <Line icon={PenLine} tone="active" headline={headline}>
        <div className="flex max-h-[6lh] flex-col justify-end overflow-hidden">
          <p className="wrap-anywhere whitespace-pre-wrap">
            {text.trimEnd()}
            <span className="ml-1 inline-block h-3.5 w-1.5 animate-pulse bg-accent align-middle" />
          </p>
        </div>
      </Line>
    </Lane>
  );
}

/** The last lines of what agents are writing at this moment. `runIds` narrows it. */
export function WritingNow({ goalId, runIds }: { goalId: string; runIds: ReadonlySet<string> | null }): ReactNode {
  const writing = [...useLiveOutput(goalId)].filter(([id, text]) => text.trim() !== "" && (runIds?.has(id) ?? true));
  return writing.slice(0, SHOWN_RUNS).map(([runId, text]) => <Writing key={runId} runId={runId} text={text} />);
}
