"use client";

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { everyItem } from "@/components/api/paging";
import { limits } from "@/lib/base/limits";
import type { StepView } from "@/lib/runs/schema";

/** A run's whole transcript. Steps are only ever added, so each refresh asks for the new ones alone. */
export function useSteps(id: string): UseQueryResult<StepView[]> {
  return useQuery({
    queryKey: [...api.runs.steps.key(), "all", id],
    async queryFn({ client: queries, queryKey }) {
      const known = queries.getQueryData<StepView[]>(queryKey) ?? [];
      const added = await everyItem(({ cursor = known.at(-1)?.id }) =>
        client.runs.steps({ id, cursor, limit: limits.pageSize }),
      );
      return [...known, ...added];
    },
  });
}
