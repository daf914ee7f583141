"use client";

import { type QueryKey, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import type { Page } from "@/lib/base/pages";
import { readPages } from "@/lib/base/read-pages";
import type { TrajectoryStep } from "@/lib/goals/exploration/replay-schema";
import type { StepView } from "@/lib/runs/schema";

type StepList<Step> = (query: { id: string; cursor: string | undefined; limit: number }) => Promise<Page<Step>>;

/** Steps are only ever added, so each refresh asks for the new ones alone. */
function useAll<Step extends StepView>(key: QueryKey, list: StepList<Step>, id: string): UseQueryResult<Step[]> {
  return useQuery({
    queryKey: [...key, "all", id],
    async queryFn({ client: queries, queryKey }) {
      const known = queries.getQueryData<Step[]>(queryKey) ?? [];
      const added = await readPages((page) => list({ id, ...page }), known.at(-1)?.id);
      return [...known, ...added];
    },
  });
}

/** A run's whole transcript. */
export function useSteps(id: string): UseQueryResult<StepView[]> {
  return useAll(api.runs.steps.key(), client.runs.steps, id);
}

/** The same, after the steps that the run inherits. */
export function useTrajectory(id: string): UseQueryResult<TrajectoryStep[]> {
  return useAll(api.exploration.trajectory.key(), client.exploration.trajectory, id);
}
