import { z } from "zod";
import { isReinsError, ReinsError } from "@/lib/base/errors";
import { describeIssues } from "@/lib/base/issues";
import { limits } from "@/lib/base/limits";
import { checkTasks } from "@/lib/goals/check-goal";
import { budgetOf, settingsOf } from "@/lib/goals/goal";
import { plannedTasks, type Task } from "@/lib/goals/tasks";
import { addChildren, moveUnit } from "@/lib/goals/units";
import { append } from "@/lib/platform/events/log";
import { loadProject } from "@/lib/projects/project";
import type { Run, Unit } from "@/prisma/generated/client";
import { steer } from "./steering/steer";
import type { Turn } from "./turn";

const submission = z.object({ tasks: plannedTasks });

export async function checkPlan({ tx, goal }: Turn, unit: Unit, tasks: Task[]): Promise<void> {
  const room = limits.tasksPerGoal - (await tx.unit.count({ where: { goalId: goal.id, parentId: { not: null } } }));
  if (tasks.length > room) {
    throw new ReinsError(
      "invalid_input",
      `tasks: Only ${room} more fit in the limit of ${limits.tasksPerGoal} tasks in a goal.`,
    );
  }
  const project = goal.projectId ? await loadProject(tx, goal.projectId) : null;
  await checkTasks(tx, tasks, { settings: settingsOf(goal, unit), project, budget: budgetOf(goal) });
}

async function readPlan(turn: Turn, unit: Unit, run: Run): Promise<Task[]> {
  if (run.submission === null) {
    throw new ReinsError("invalid_input", "No plan was handed in.");
  }
  const parsed = submission.safeParse(JSON.parse(run.submission));
  if (!parsed.success) {
    throw new ReinsError("invalid_input", describeIssues(parsed.error.issues));
  }
  await checkPlan(turn, unit, parsed.data.tasks);
  return parsed.data.tasks;
}

/** A valid plan runs, or waits for the person who asked to see it. An invalid one goes back to its planner. */
export async function receivePlan(turn: Turn, unit: Unit, run: Run): Promise<void> {
  let tasks: Task[];
  try {
    tasks = await readPlan(turn, unit, run);
  } catch (error) {
    if (!isReinsError(error)) {
      throw error;
    }
    const feedback = `The plan cannot run. ${error.message} Hand in a corrected plan with submit_plan.`;
    await steer(turn, { source: "coordinator", severity: "request_changes", subjects: [unit], feedback });
    return;
  }
  if (settingsOf(turn.goal, unit).review_plan) {
    await moveUnit(turn.tx, unit, "in_review", {
      plan: JSON.stringify(tasks),
      waitsFor: "person",
      reason: "The plan waits for a person.",
    });
  } else {
    await acceptPlan(turn, unit, tasks);
  }
}

export async function acceptPlan({ tx, goal, by }: Turn, unit: Unit, tasks: Task[]): Promise<void> {
  append(tx, { stream: goal.id, unitId: unit.id, by }, { type: "plan.accepted", data: { tasks: tasks.length } });
  await addChildren(tx, unit, tasks, settingsOf(goal, unit));
  const headCommit = unit.headCommit ?? unit.baseCommit;
  await moveUnit(tx, unit, "running", { kind: "team", waitsFor: "children", headCommit, plan: null, steers: 0 });
}
