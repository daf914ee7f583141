"use client";

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { type Records, takeIn } from "./records";

/** Each refresh asks only for what has changed since the last. */
export function useRecords(id: string): UseQueryResult<Records> {
  return useQuery({
    queryKey: [...api.goals.tree.key(), id],
    async queryFn({ client: queries, queryKey }) {
      const held = queries.getQueryData<Records>(queryKey);
      return takeIn(held, await client.goals.tree({ id, after: held?.seq }));
    },
    structuralSharing: false,
  });
}
