import type { Actor } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import type { GoalSettings } from "@/lib/projects/settings";
import type { Goal, Prisma } from "@/prisma/generated/client";
import { checkGoal } from "./check-goal";
import { addForks } from "./forks";
import { budgetColumns, budgetOf, overridesOf, updateGoal } from "./goal";
import { type NewGoal, staffing } from "./schema";
import { addChildren } from "./units";

type Columns = Pick<
  Prisma.GoalUncheckedCreateInput,
  "title" | "objective" | "projectId" | "settings" | "staffing" | "maxCostMicros" | "maxDurationMs"
>;

/** The key of the unit that stands for the whole goal. */
const ROOT_KEY = "goal";

function columnsOf({ title, objective, project_id, settings = {}, budget, ...rest }: NewGoal): Columns {
  const { agent_id, plan, tasks, experiment } = rest;
  const stored = {
    settings: JSON.stringify(settings),
    staffing: JSON.stringify({ agent_id, plan, tasks, experiment }),
  };
  return { title, objective, projectId: project_id ?? null, ...stored, ...budgetColumns(budget) };
}

/** A draft as its author wrote it. */
export function draftOf(goal: Goal): NewGoal {
  const { title, objective, projectId } = goal;
  return {
    title,
    objective,
    project_id: projectId,
    budget: budgetOf(goal),
    settings: overridesOf(goal),
    ...fromJson(staffing, goal.staffing),
  };
}

/** A draft has units already, so that it can be shown as it will run. */
export function createDraft(actor: Actor, given: NewGoal, issueUrl?: string): Promise<Goal> {
  return transact(async (tx) => {
    const settings = await checkGoal(tx, given, actor);
    const identity = { id: newId("goal"), rootId: newId("unit"), ownerId: actor.id };
    const goal = await tx.goal.create({ data: { ...identity, ...columnsOf(given), issueUrl, status: "draft" } });
    await addUnits(tx, goal, given, settings);
    append(tx, { stream: goal.id, by: actor }, { type: "goal.created", data: { title: goal.title } });
    return goal;
  });
}

export async function rewriteDraft(tx: Tx, actor: Actor, goal: Goal, given: NewGoal): Promise<Goal> {
  const settings = await checkGoal(tx, given, actor);
  await tx.unit.deleteMany({ where: { goalId: goal.id } });
  await addUnits(tx, goal, given, settings);
  return updateGoal(tx, goal, columnsOf(given));
}

function rootStaff(
  { agent_id, plan, tasks, experiment }: NewGoal,
  settings: GoalSettings,
): Pick<Prisma.UnitUncheckedCreateInput, "kind" | "agentId"> {
  if (tasks || experiment) {
    return { kind: tasks ? "team" : "experiment" };
  }
  return plan ? { kind: "plan", agentId: settings.planner_agent_id } : { kind: "task", agentId: agent_id };
}

async function addUnits(tx: Tx, goal: Goal, given: NewGoal, settings: GoalSettings): Promise<void> {
  const { title, tasks, experiment } = given;
  const root = await tx.unit.create({
    data: {
      id: goal.rootId,
      goalId: goal.id,
      status: "pending",
      key: ROOT_KEY,
      depth: 0,
      title,
      prompt: "",
      settings: "{}",
      ...rootStaff(given, settings),
    },
  });
  if (tasks) {
    await addChildren(tx, root, tasks, settings);
  }
  if (experiment) {
    await addForks(tx, root, experiment, settings);
  }
}
