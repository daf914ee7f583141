"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Comparison, Contender } from "@/lib/goals/exploration/comparison-schema";
import type { ProposalView } from "@/lib/proposals/schema";

export type Rivalry = { comparison: Comparison; contender: Contender };

/** Set when the proposal is a fork's, so that to approve it is to pick it. */
export function useRivalry({ unit_id: id }: ProposalView): Rivalry | undefined {
  const isRival = useQuery(api.units.get.queryOptions({ input: { id } })).data?.rival_of;
  const comparison = useQuery(api.exploration.compare.queryOptions({ input: isRival ? { id } : skipToken })).data;
  const contender = comparison?.contenders.find(({ unit }) => unit.id === id);
  return comparison && contender && { comparison, contender };
}
