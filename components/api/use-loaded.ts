"use client";

import { type UseQueryResult, useQuery } from "@tanstack/react-query";

/**
 * Loads code for what a person is waiting to see. With `lazy`, React would keep the fallback up for 300 ms even when the
 * code is in the cache, and a connection that drops would fail the whole page.
 */
export function useLoaded<Loaded>(name: string, load: () => Promise<Loaded>): UseQueryResult<Loaded> {
  return useQuery({
    queryKey: ["code", name],
    queryFn: load,
    meta: { immutable: true },
    gcTime: Number.POSITIVE_INFINITY,
  });
}
