import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { durationMs } from "@/lib/base/durations";
import { limits } from "@/lib/base/limits";
import { usd } from "@/lib/base/money";
import { prompt, title } from "@/lib/base/text";
import { goalOverrides } from "@/lib/projects/settings";

export const budget = closedObject({ max_cost_usd: usd.nullish(), max_duration_ms: durationMs.nullish() });

export type Budget = z.infer<typeof budget>;

const taskId = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}]{1,100}$/u, "Give an id of up to 100 characters, on one line");

export const task = closedObject({
  id: taskId,
  title: title.optional(),
  /** Absent means the goal's `worker_agent_id`. */
  agent_id: z.string().trim().optional(),
  prompt,
  depends_on: z.array(taskId).max(limits.tasksPerGoal).default([]),
  /** Gets a planner of its own while its depth is under `max_plan_depth`. */
  compound: z.boolean().optional(),
  budget: budget.optional(),
  settings: goalOverrides.optional(),
});

export type Task = z.output<typeof task>;

const dependent = z.object({ depends_on: z.instanceof(Array) });

/** The counts come first, so that a list past a limit is refused before any of it is read. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[], z.input<Item>[]> {
  const counted = z
    .array(z.unknown())
    .min(1, "Give at least one task")
    .max(limits.tasksPerGoal, { error: `Keep within the limit of ${limits.tasksPerGoal} tasks in a goal`, abort: true })
    .refine(
      (list) =>
        list.reduce<number>((sum, one) => sum + (dependent.safeParse(one).data?.depends_on.length ?? 0), 0) <=
        limits.dependenciesPerList,
      `Keep within the limit of ${limits.dependenciesPerList} dependencies in a list of tasks`,
    );
  return z.preprocess((given: z.input<Item>[], context) => {
    for (const { message } of counted.safeParse(given).error?.issues ?? []) {
      context.addIssue(message);
    }
    return given;
  }, z.array(item));
}

export const tasks = listOf(task);

/** A planner may not choose the gates that its own plan meets. */
export const plannedTasks = listOf(task.omit({ settings: true }));
