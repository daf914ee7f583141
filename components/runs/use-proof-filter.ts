"use client";

import type { Inputs } from "@/components/api/client";
import { useUrlChoice, useUrlState } from "@/components/ui/use-url-state";
import { outcome, verification } from "@/lib/proofs/schema";

export const VERIFICATIONS = ["", ...verification.options] as const;

export type ProofFilter = Omit<Inputs["proofs"]["list"], "cursor" | "limit">;

/** The list's filter, as the address states it. Its parameters have the names of the API's own. */
export function useProofFilter(): ProofFilter {
  const [q] = useUrlState("q");
  const [agentId] = useUrlState("agent_id");
  const [goalId] = useUrlState("goal_id");
  const [verified] = useUrlChoice("verification", VERIFICATIONS);
  const [ended] = useUrlChoice("outcome", ["", ...outcome.options]);
  const [simulation] = useUrlChoice("simulation", ["", "true", "false"]);
  return {
    q: q.trim() || undefined,
    agent_id: agentId || undefined,
    goal_id: goalId || undefined,
    verification: verified || undefined,
    outcome: ended || undefined,
    simulation: simulation || undefined,
  };
}
