import { found } from "@/lib/base/errors";
import { toMicros, toUsd } from "@/lib/base/money";
import type { Reader } from "@/lib/platform/db/connection";
import { findRow } from "@/lib/platform/db/rows";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin } from "@/lib/platform/events/log";
import { type GoalOverrides, type GoalSettings, goalOverrides, resolveSettings } from "@/lib/projects/settings";
import type { Goal, GoalStatus, Prisma } from "@/prisma/generated/client";
import { goalStates } from "./states";
import type { Budget } from "./tasks";

type BudgetColumns = Pick<Goal, "maxCostMicros" | "maxDurationMs">;

export async function loadGoal(reader: Reader, id: string): Promise<Goal> {
  return found(await findRow(reader, "Goal", { id }), "goal", id);
}

export function overridesOf(row: { settings: string }): GoalOverrides {
  return fromJson(goalOverrides, row.settings);
}

/** The settings of a goal that has started, with those of one of its units on top. */
export function settingsOf(...rows: { settings: string }[]): GoalSettings {
  return resolveSettings(...rows.map(overridesOf));
}

export function budgetOf({ maxCostMicros, maxDurationMs }: BudgetColumns): {
  max_cost_usd: number | null;
  max_duration_ms: number | null;
} {
  return { max_cost_usd: maxCostMicros === null ? null : toUsd(maxCostMicros), max_duration_ms: maxDurationMs };
}

export function budgetColumns({ max_cost_usd = null, max_duration_ms = null }: Budget = {}): BudgetColumns {
  return { maxCostMicros: max_cost_usd === null ? null : toMicros(max_cost_usd), maxDurationMs: max_duration_ms };
}

export async function updateGoal(
  tx: Tx,
  { id, version }: Goal,
  change: Prisma.GoalUncheckedUpdateManyInput,
): Promise<Goal> {
  return tx.goal.update({ where: { id, version }, data: { ...change, version: version + 1 } });
}

export async function moveGoal(tx: Tx, goal: Goal, status: GoalStatus, by?: Origin): Promise<Goal> {
  goalStates.check(goal.status, status);
  append(tx, { stream: goal.id, by }, { type: "goal.status", data: { status, reason: null } });
  return updateGoal(tx, goal, { status, finishedAt: goalStates.isFinal(status) ? new Date() : null });
}

/** The one way back from an end. A fork spends its goal's budget and waits in its timeline, however late it is made. */
export function reopenGoal(tx: Tx, goal: Goal, by: Origin | undefined): Promise<Goal> {
  append(
    tx,
    { stream: goal.id, by },
    { type: "goal.status", data: { status: "running", reason: "A unit was forked." } },
  );
  return updateGoal(tx, goal, { status: "running", finishedAt: null });
}
