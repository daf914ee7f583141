import type { Revision } from "@/lib/agents/revisions";
import { keptRevision, loadServing } from "@/lib/agents/routing";
import { isReinsError } from "@/lib/base/errors";
import { budgetOf, settingsOf, updateGoal } from "@/lib/goals/goal";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { resendNotes } from "@/lib/runs/notes";
import { queueRun, type RunRequest } from "@/lib/runs/queue-run";
import type { Allowance } from "@/lib/runs/schema";
import type { Goal, Run, Unit } from "@/prisma/generated/client";
import { briefFor } from "./briefs";
import type { Turn } from "./turn";

/** Fills the goal's free slots, oldest task first, and returns how many units are now at work. */
export async function startReadyUnits(turn: Turn): Promise<number> {
  const { tx, goal } = turn;
  const slots = settingsOf(goal).max_concurrency;
  let working = await tx.unit.count({ where: { goalId: goal.id, status: "running", waitsFor: null } });
  let more = working < slots;
  while (more) {
    const take = slots - working;
    const ready = await tx.unit.findMany({
      where: { goalId: goal.id, status: "pending", waitsFor: null, unmet: 0 },
      orderBy: { id: "asc" },
      take,
    });
    for (const unit of ready) {
      working += (await dispatch(turn, unit)) ? 1 : 0;
    }
    more = ready.length === take && working < slots;
  }
  return working;
}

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
  request: Pick<RunRequest, "role" | "revision" | "input" | "baseCommit" | "continues" | "files">,
): Promise<Run> {
  const { tx, goal } = turn;
  const place = { projectId: goal.projectId, goalId: goal.id, unitId: unit.id, startedById: goal.ownerId };
  const run = await queueRun(tx, { ...request, ...place, allowance: allowanceOf(goal, unit) });
  if (run.scripted && !goal.scripted) {
    turn.goal = await updateGoal(tx, goal, { scripted: true });
  }
  return run;
}

/** An agent's revision, or why it has none. An agent can be removed while a goal still names it. */
export async function revisionFor({ tx }: Turn, agentId: string, hash: string | null): Promise<Revision | string> {
  try {
    return await keptRevision(tx, await loadServing(tx, agentId), hash);
  } catch (error) {
    if (!isReinsError(error)) {
      throw error;
    }
    return `The agent "${agentId}" no longer exists.`;
  }
}

async function dispatch(turn: Turn, unit: Unit): Promise<boolean> {
  const { tx } = turn;
  const revision = await revisionFor(turn, unit.agentId ?? "", unit.revision);
  if (typeof revision === "string") {
    await moveUnit(tx, unit, "blocked", { waitsFor: "person", reason: `${revision} Retry with another.` });
    return false;
  }
  const continues =
    unit.runId && !unit.fresh ? await tx.run.findUniqueOrThrow({ where: { id: unit.runId } }) : undefined;
  if (unit.fresh) {
    await resendNotes(tx, unit.id);
  }
  const isPlanner = unit.kind === "plan";
  const baseCommit = await baseFor(turn, unit);
  const run = await startRun(turn, unit, {
    role: isPlanner ? "planner" : "worker",
    revision,
    input: continues?.input ?? (await briefFor(turn, unit)),
    ...(isPlanner ? { baseCommit: unit.headCommit ?? baseCommit } : { baseCommit, files: unit.headCommit }),
    continues,
  });
  const attempts = Math.max(1, unit.attempts);
  await moveUnit(tx, unit, "running", {
    runId: run.id,
    revision: revision.hash,
    baseCommit,
    headCommit: isPlanner ? unit.headCommit : null,
    attempts,
    fresh: false,
    asIs: false,
  });
  return true;
}

/** A child with no base takes its parent's staging, which holds all that has been accepted, its dependencies' files included. */
async function baseFor({ tx, goal }: Turn, unit: Unit): Promise<string | null> {
  if (unit.baseCommit !== null || unit.parentId === null || goal.projectId === null) {
    return unit.baseCommit;
  }
  return (await loadUnit(tx, unit.parentId)).headCommit;
}
