"use client";

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { targetOf } from "@/components/reviews/stage";
import type { ConflictView } from "@/lib/proposals/conflicts/schema";
import type { ProposalDetail } from "@/lib/proposals/schema";

/** A conflict, the proposal that lost, and the branch that it lost on, in words. */
export type Clash = { conflict: ConflictView; proposal: ProposalDetail; branch: string };

async function readClash(id: string): Promise<Clash> {
  const conflict = await client.conflicts.get({ id });
  const proposal = await client.proposals.get({ id: conflict.proposal_id, omit: "files" });
  return { conflict, proposal, branch: targetOf(proposal) };
}

export function useConflict(id: string): UseQueryResult<Clash> {
  return useQuery({ queryKey: [...api.conflicts.get.key(), id], queryFn: () => readClash(id) });
}
