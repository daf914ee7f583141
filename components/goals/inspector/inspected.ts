"use client";

import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { GoalView } from "@/lib/goals/schema";
import type { ProposalDetail } from "@/lib/proposals/schema";
import type { TreeNode } from "../tree/nodes";

export type Inspected = { goal: GoalView; node: TreeNode };

/** A node's own proposal, or else its unit's newest. */
export function proposalIdOf(node: TreeNode): string | null {
  return "proposal" in node ? node.proposal.id : node.unit.proposal_id;
}

export function useProposal(node: TreeNode): UseQueryResult<ProposalDetail> {
  const id = proposalIdOf(node);
  return useQuery(api.proposals.get.queryOptions({ input: id ? { id, omit: "files" } : skipToken }));
}

/** The run that made a node's own proposal, or else its unit's newest. */
export function useRunId(node: TreeNode): string | undefined {
  const madeBy = new Set(useProposal(node).data?.run_ids);
  const { run_ids } = node.unit;
  return ("proposal" in node && run_ids.findLast((id) => madeBy.has(id))) || run_ids.at(-1);
}
