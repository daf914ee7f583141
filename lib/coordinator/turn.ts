import { loadGoal, moveGoal } from "@/lib/goals/goal";
import { unfinished } from "@/lib/goals/states";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { Origin } from "@/lib/platform/events/log";
import type { Goal, GoalStatus, Prisma } from "@/prisma/generated/client";
import { startReadyUnits } from "./schedule";

/** One transaction's view of a goal. `by` is the person who is acting, if one is. */
export type Turn = { tx: Tx; goal: Goal; by: Origin | undefined };

/**
 * Every change to a goal is a turn: the act, then whatever can start because of it, then the goal's own status, all in
 * one transaction. Each query of a turn goes by an index to a few rows, so its cost does not grow with the graph.
 */
export function takeTurn<Result>(
  goalId: string,
  by: Origin | undefined,
  act: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  return transact(async (tx) => playTurn({ tx, by, goal: await loadGoal(tx, goalId) }, act));
}

/** For a turn that shares its transaction with other changes. */
export async function playTurn<Result>(turn: Turn, act: (turn: Turn) => Promise<Result>): Promise<Result> {
  const result = await act(turn);
  if (isUnderWay(turn.goal)) {
    const status = (await startReadyUnits(turn)) > 0 ? "running" : await restingStatus(turn);
    if (status !== turn.goal.status) {
      await moveGoal(turn.tx, turn.goal, status, status === "cancelled" ? turn.by : undefined);
    }
  }
  return result;
}

export function isUnderWay(goal: Goal): boolean {
  return goal.status === "running" || goal.status === "waiting";
}

/** The status of a goal in which no agent is at work. */
async function restingStatus({ tx, goal }: Turn): Promise<GoalStatus> {
  const has = async (where: Prisma.UnitWhereInput): Promise<boolean> =>
    (await tx.unit.findFirst({ where: { ...where, goalId: goal.id }, select: { id: true } })) !== null;
  if (!(await has({ status: { in: unfinished } }))) {
    return (await has({ status: "done", parentId: null })) ? "succeeded" : "cancelled";
  }
  return (await has({ status: "in_review", waitsFor: null })) ? "running" : "waiting";
}
