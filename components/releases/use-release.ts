"use client";

import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { ReleaseView } from "@/lib/releases/schema";

export function useRelease(id: string | undefined): UseQueryResult<ReleaseView> {
  return useQuery(api.releases.get.queryOptions({ input: id === undefined ? skipToken : { id } }));
}
