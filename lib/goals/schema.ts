import { z } from "zod";
import { llmChoice } from "@/lib/agents/llm-choice";
import { closedObject } from "@/lib/base/closed-object";
import { prompt, title } from "@/lib/base/text";
import { goalOverrides } from "@/lib/projects/settings";
import { ForkReason, GoalStatus, UnitKind, UnitStatus, Wait } from "@/prisma/generated/enums";
import { experiment } from "./experiment";
import { budget, task, tasks } from "./tasks";

/** Exactly one of these says who does the work. */
export const staffing = z.object({
  agent_id: z.string().trim().optional(),
  plan: z.boolean().optional(),
  tasks: tasks.optional(),
  experiment: experiment.optional(),
});

const newGoal = closedObject({
  title,
  objective: prompt,
  project_id: z.string().nullish(),
  budget: budget.optional(),
  settings: goalOverrides.optional(),
  ...staffing.shape,
});

export type NewGoal = z.output<typeof newGoal>;

export const goalRequest = newGoal
  .partial({ title: true, objective: true })
  .extend({
    issue_url: z
      .url({ protocol: /^https?$/, error: "Give the URL of a GitHub issue" })
      .max(2048)
      .optional()
      .describe("An issue of the project's GitHub repository, in place of title and objective"),
  })
  .meta({ examples: [{ title: "TITLE", objective: "OBJECTIVE", project_id: "PROJECT_ID", agent_id: "AGENT_ID" }] });

export type GoalRequest = z.output<typeof goalRequest>;

/** A draft can change in every way. A goal that has started can change its title, budget and settings. */
export const goalEdit = newGoal.partial().extend({ id: z.string() });

export type GoalEdit = z.output<typeof goalEdit>;

const budgetView = z.object({ max_cost_usd: z.number().nullable(), max_duration_ms: z.number().nullable() });

export const unitView = z.object({
  id: z.string(),
  goal_id: z.string(),
  key: z.string(),
  kind: z
    .enum(UnitKind)
    .describe(
      "task: one agent works; plan: a planner is to split it; team: its children work; experiment: one of its forks is to be picked",
    ),
  title: z.string(),
  parent_id: z.string().nullable(),
  forked_from: z.string().nullable(),
  fork_reason: z.enum(ForkReason).nullable(),
  fork_step_id: z.string().nullable().describe("The step that it went on from"),
  rival_of: z.string().nullable().describe("The unit to which it is only an alternative, so it lands only if picked"),
  assignee_id: z.string().nullable().describe("The person who is asked to review its proposals"),
  picked_by: z.string().nullable(),
  constraint: z.string().nullable(),
  llm: llmChoice.nullable(),
  depends_on: z.array(z.string()).describe("Unit ids"),
  agent_id: z.string().nullable(),
  status: z.enum(UnitStatus),
  waits_for: z.enum(Wait).nullable(),
  reason: z.string().nullable(),
  attempts: z.int(),
  run_ids: z.array(z.string()),
  proposal_id: z.string().nullable().describe("The newest"),
  output: z.string().nullable(),
  spent_usd: z.number().nullable().describe("Null when unknown"),
});

export type UnitView = z.infer<typeof unitView>;

export const unitDetail = unitView.extend({
  prompt: z.string(),
  budget: budgetView,
  settings: goalOverrides,
  plan: z.array(task).nullable().describe("A plan that waits for a person"),
  feedback: z.array(z.string()).describe("All that its agent has been told, or will be"),
});

export type UnitDetail = z.infer<typeof unitDetail>;

export const goalSummary = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(GoalStatus),
  project_id: z.string().nullable(),
  owner: z.object({ id: z.string(), name: z.string() }),
  started_by_id: z.string().nullable(),
  scripted: z.boolean(),
  budget: budgetView,
  spent_usd: z.number().nullable().describe("Null when the cost of any model call is unknown"),
  counted_usd: z
    .number()
    .describe("What counts against the budget: known costs, and the worst case of each call with no usage"),
  tokens: z.number(),
  created_at: z.iso.datetime(),
  finished_at: z.iso.datetime().nullable(),
});

export type GoalSummary = z.infer<typeof goalSummary>;

export const goalView = goalSummary.extend({
  objective: z.string(),
  is_promotion: z.boolean().describe("It promotes the candidate branch"),
  reverts_id: z.string().nullable().describe("The proposal that it undoes"),
  settings: goalOverrides.describe("A draft's own overrides; every value once it has started"),
  draft: staffing
    .extend({ tasks: z.array(task).optional() })
    .nullable()
    .describe("Who is to do the work, while the goal is a draft"),
  root: unitView.describe("The unit that stands for the whole goal"),
  units: z
    .array(unitView)
    .describe("Every unit that has an agent, so the root too unless a person listed tasks or forks"),
});

export type GoalView = z.infer<typeof goalView>;
