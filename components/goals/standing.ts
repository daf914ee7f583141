import type { GoalSummary, GoalView } from "@/lib/goals/schema";

export function isUnderWay({ status }: GoalSummary): boolean {
  return status === "running" || status === "waiting";
}

/** A promotion or a revert has no agent, unless one was brought in to reconcile it. */
export function hasNoAgent({ is_promotion, reverts_id, units }: GoalView): boolean {
  return (is_promotion || reverts_id !== null) && units.every((unit) => unit.kind === "team" && !unit.agent_id);
}
