"use client";

import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { client } from "@/components/api/client";
import { limits } from "@/lib/base/limits";
import { type Story, tell, UNTOLD } from "./story";

type Reading = { story: Story; behind: boolean };

/** A long history shows its progress after this many pages. */
const PAGES_AT_ONCE = 10;

async function readOn(id: string, held: Story): Promise<Reading> {
  let story = held;
  let behind = true;
  for (let page = 0; page < PAGES_AT_ONCE && behind; page += 1) {
    const { items, next_cursor } = await client.goals.events({ id, cursor: String(story.seq), limit: limits.pageSize });
    story = tell(story, items);
    behind = next_cursor !== null;
  }
  return { story, behind };
}

/** Every live notice and every reconnection refetches this query, and a refetch asks only for what follows the last seq. */
export function useStory(goalId: string): UseQueryResult<Reading> {
  const queries = useQueryClient();
  const queryKey = ["story", goalId];
  return useQuery({
    queryKey,
    queryFn: () => readOn(goalId, queries.getQueryData<Reading>(queryKey)?.story ?? UNTOLD),
    refetchInterval: ({ state }) => (state.data?.behind && !state.error ? 1 : false),
    structuralSharing: false,
  });
}
