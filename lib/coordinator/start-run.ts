import { budgetOf, updateGoal } from "@/lib/goals/goal";
import { queueRun, type RunRequest } from "@/lib/runs/queue-run";
import type { Allowance } from "@/lib/runs/schema";
import type { Goal, Run, Unit } from "@/prisma/generated/client";
import type { Turn } from "./turn";

/** What is left of the goal's and the unit's budgets. Time runs along the longest chain of tasks, so parallel work counts once. */
export function allowanceOf(goal: Goal, unit: Unit): Allowance {
  const goalMs = (goal.maxDurationMs ?? Number.POSITIVE_INFINITY) - unit.startsAtMs;
  const leftMs = Math.min(goalMs, unit.maxDurationMs ?? Number.POSITIVE_INFINITY) - unit.workedMs;
  return {
    goal_cost_usd: budgetOf(goal).max_cost_usd,
    unit_cost_usd: budgetOf(unit).max_cost_usd,
    duration_ms: Number.isFinite(leftMs) ? leftMs : null,
  };
}

export async function startRun(
  turn: Turn,
  unit: Unit,
  request: Omit<RunRequest, "projectId" | "startedById">,
): Promise<Run> {
  const { tx, goal } = turn;
  const place = { projectId: goal.projectId, goalId: goal.id, unitId: unit.id, startedById: goal.ownerId };
  const run = await queueRun(tx, { ...request, ...place, allowance: allowanceOf(goal, unit) });
  if (run.scripted && !goal.scripted) {
    turn.goal = await updateGoal(tx, goal, { scripted: true });
  }
  return run;
}
