import { z } from "zod";
import { found } from "@/lib/base/errors";
import { ledgers, spendOf } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Goal, Unit } from "@/prisma/generated/client";
import { llmOf } from "./forks";
import { budgetOf, overridesOf } from "./goal";
import { type GoalSummary, type GoalView, staffing, type UnitDetail, type UnitView } from "./schema";
import { task } from "./tasks";

export const storedPlan = z.array(task);

type GoalRow = Omit<Goal, "objective" | "staffing">;
type UnitRow = Omit<Unit, "prompt" | "plan">;

/** Reads what the goals' summaries need in one go, and returns the function that shows each of them. */
export async function goalViewer(goals: GoalRow[]): Promise<(goal: GoalRow) => GoalSummary> {
  const spends = await spendOf(
    db(),
    goals.map((goal) => ledgers.goal(goal.id)),
  );
  const owners = await db().user.findMany({
    where: { id: { in: goals.map((goal) => goal.ownerId) } },
    select: { id: true, name: true },
  });
  return (goal) => {
    const spend = spends.get(ledgers.goal(goal.id));
    return {
      id: goal.id,
      title: goal.title,
      status: goal.status,
      project_id: goal.projectId,
      owner: found(
        owners.find(({ id }) => id === goal.ownerId),
        "user",
        goal.ownerId,
      ),
      started_by_id: goal.startedById,
      scripted: goal.scripted,
      budget: budgetOf(goal),
      spent_usd: spend ? spend.usd : 0,
      counted_usd: spend?.countedUsd ?? 0,
      tokens: spend?.tokens ?? 0,
      created_at: goal.createdAt.toISOString(),
      finished_at: goal.finishedAt?.toISOString() ?? null,
    };
  };
}

function idsByUnit(rows: { id: string; unitId: string | null }[]): Map<string | null, string[]> {
  const ids = new Map<string | null, string[]>();
  for (const { id, unitId } of rows) {
    ids.getOrInsert(unitId, []).push(id);
  }
  return ids;
}

/** Four queries, however many units `scope` covers. */
async function unitViewer(
  units: UnitRow[],
  scope: { goalId: string } | { unitId: string | { in: string[] } },
): Promise<(unit: UnitRow) => UnitView> {
  const links = { orderBy: { id: "asc" }, select: { id: true, unitId: true } } as const;
  const runs = idsByUnit(
    await db().run.findMany({ where: { ...scope, role: { in: ["worker", "planner"] } }, ...links }),
  );
  const proposals = idsByUnit(await db().proposal.findMany({ where: scope, ...links }));
  const edges = await db().dependency.findMany({ where: "goalId" in scope ? { unit: scope } : scope });
  const dependencies = idsByUnit(edges.map(({ unitId, dependsOnId }) => ({ unitId, id: dependsOnId })));
  const spends = await spendOf(
    db(),
    units.flatMap((unit) => (unit.runId ? ledgers.unit(unit.id) : [])),
  );
  return (unit) => {
    const { id, key, kind, title, status, reason, attempts, output } = unit;
    const spend = spends.get(ledgers.unit(id));
    return {
      ...{ id, key, kind, title, status, reason, attempts, output },
      goal_id: unit.goalId,
      parent_id: unit.parentId,
      forked_from: unit.forkedFrom,
      fork_reason: unit.forkReason,
      fork_step_id: unit.forkStepId,
      rival_of: unit.rivalOf,
      assignee_id: unit.assigneeId,
      picked_by: unit.pickedBy,
      constraint: unit.constraint,
      llm: llmOf(unit),
      agent_id: unit.agentId,
      waits_for: unit.waitsFor,
      depends_on: dependencies.get(id) ?? [],
      run_ids: runs.get(id) ?? [],
      proposal_id: proposals.get(id)?.at(-1) ?? null,
      spent_usd: spend ? spend.usd : 0,
    };
  };
}

/** All of a goal's units, or `only` those, oldest first. */
export async function showUnits(goalId: string, only?: string[]): Promise<UnitView[]> {
  const rows = await db().unit.findMany({
    where: only ? { id: { in: only } } : { goalId },
    orderBy: { id: "asc" },
    omit: { prompt: true, plan: true },
  });
  return rows.map(await unitViewer(rows, only ? { unitId: { in: only } } : { goalId }));
}

export async function showGoalAlone(goal: Goal): Promise<Omit<GoalView, "draft" | "root" | "units">> {
  return {
    ...(await goalViewer([goal]))(goal),
    objective: goal.objective,
    is_promotion: goal.promotesSeq !== null,
    reverts_id: goal.revertsId,
    settings: overridesOf(goal),
  };
}

export async function showGoal(goal: Goal): Promise<GoalView> {
  const units = await showUnits(goal.id);
  return {
    ...(await showGoalAlone(goal)),
    draft: goal.status === "draft" ? fromJson(staffing, goal.staffing) : null,
    root: found(
      units.find(({ id }) => id === goal.rootId),
      "unit",
      goal.rootId,
    ),
    units: units.filter((unit) => unit.kind === "task" || unit.kind === "plan" || unit.agent_id !== null),
  };
}

export async function showUnit(unit: Unit): Promise<UnitDetail> {
  const notes = await db().note.findMany({ where: { unitId: unit.id }, orderBy: { id: "asc" } });
  return {
    ...(await unitViewer([unit], { unitId: unit.id }))(unit),
    prompt: unit.prompt,
    budget: budgetOf(unit),
    settings: overridesOf(unit),
    plan: unit.plan === null ? null : fromJson(storedPlan, unit.plan),
    feedback: notes.map((note) => note.text),
  };
}
