"use client";

import { useQueries } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { List } from "@/components/ui/list";
import { runStates } from "@/lib/runs/states";
import { OpenRunRow } from "./run-rows";
import type { ProofFilter } from "./use-proof-filter";

const SHOWN_PER_STATUS = 10;

/** Runs that have no proof yet. A filter on what only a proof can say leaves none of them. */
export function OpenRuns({ filter: { agent_id, goal_id, ...ofProofs } }: { filter: ProofFilter }): ReactNode {
  const enabled = Object.values(ofProofs).every((value) => value === undefined);
  const pages = useQueries({
    queries: runStates.open.map((status) =>
      api.runs.list.queryOptions({ input: { agent_id, goal_id, status, limit: SHOWN_PER_STATUS }, enabled }),
    ),
  }).flatMap(({ data }) => data ?? []);
  // A run that changes status between two of the reads is in both.
  const byId = new Map(pages.flatMap(({ items }) => items).map((run) => [run.id, run]));
  const runs = [...byId.values()].sort((a, b) => b.id.localeCompare(a.id));
  if (!enabled || runs.length === 0) {
    return null;
  }
  return (
    <div className="space-y-2 pb-2">
      <h2 className="font-medium text-muted">
        Under way{pages.some(({ next_cursor }) => next_cursor !== null) && " (the newest)"}
      </h2>
      <List label="Under way">
        {runs.map((run) => (
          <OpenRunRow key={run.id} run={run} />
        ))}
      </List>
    </div>
  );
}
