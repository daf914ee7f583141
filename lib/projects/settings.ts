import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { slug } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { usd } from "@/lib/base/money";

const reviewPolicy = z.enum(["human_required", "agent_approval", "hybrid"]);

export type ReviewPolicy = z.infer<typeof reviewPolicy>;

const WEEK_MINUTES = 7 * 24 * 60;

const timeoutMinutes = z.number().positive().max(WEEK_MINUTES);

/** Resolved instance → project → goal → task. A goal takes its values when it starts. */
const goalSettings = closedObject({
  task_review_policy: reviewPolicy,
  workspace_review_policy: reviewPolicy,
  task_review_hybrid_timeout_minutes: timeoutMinutes,
  workspace_review_hybrid_timeout_minutes: timeoutMinutes,
  require_build: z.boolean(),
  require_tests: z.boolean(),
  /** A planner's plan waits for a person, who can edit it before it runs. */
  review_plan: z.boolean(),
  target: z.enum(["direct", "candidate"]),
  max_auto_retries: z.int().min(1).max(10),
  max_plan_depth: z.int().min(1).max(5),
  max_concurrency: z.int().min(1).max(limits.concurrentRuns),
  planner_agent_id: slug.optional(),
  worker_agent_id: slug.optional(),
  reviewer_agent_id: slug.optional(),
  reconciler_agent_id: slug.optional(),
  rai_agent_id: slug.optional(),
  rubberduck_agent_id: slug.optional(),
});

export type GoalSettings = z.infer<typeof goalSettings>;

export const goalOverrides = goalSettings.partial();

export type GoalOverrides = z.infer<typeof goalOverrides>;

export const defaultSettings: GoalSettings = {
  task_review_policy: "human_required",
  workspace_review_policy: "human_required",
  task_review_hybrid_timeout_minutes: 5,
  workspace_review_hybrid_timeout_minutes: 5,
  require_build: false,
  require_tests: false,
  review_plan: false,
  target: "direct",
  max_auto_retries: 3,
  max_plan_depth: 1,
  max_concurrency: 4,
};

const plainText = z
  .string()
  .trim()
  .regex(/^[^\0]+$/, "Give some text, with no NUL character");

const command = plainText.max(10_000);

const relativePath = plainText.refine(
  (file) => !file.startsWith("/") && !file.split("/").some((part) => part === ".." || part === ".git"),
  "Give a path inside the repository, such as .env",
);

const host = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?$/,
    "Give a host such as example.com, *.example.com or example.com:8443",
  );

export const projectSettings = goalOverrides.extend({
  /** Whoever started a goal cannot approve its work. */
  require_other_approver: z.boolean().optional(),
  delivery: z.enum(["push", "pull_request"]).optional(),
  setup_command: command.optional(),
  build_command: command.optional(),
  test_command: command.optional(),
  copy_files: z.array(relativePath).max(100).optional(),
  protected_paths: z.array(plainText.max(500)).max(100).optional(),
  allowed_hosts: z.array(host).max(100).optional(),
  readable_paths: z.array(plainText.startsWith("/", "Give an absolute path")).max(100).optional(),
  allow_unconfined_commands: z.boolean().optional(),
});

export type ProjectSettings = z.infer<typeof projectSettings>;

export const instanceSettings = goalOverrides.extend({
  max_daily_cost_usd: usd.optional(),
  max_monthly_cost_usd: usd.optional(),
});

export type InstanceSettings = z.infer<typeof instanceSettings>;

const goalValues = z.object(goalSettings.shape);

/** Later layers win. Values that are not a goal's to take are left behind. */
export function resolveSettings(...layers: GoalOverrides[]): GoalSettings {
  const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
  return goalValues.parse({ ...defaultSettings, ...Object.fromEntries(given) });
}

export type SettingChanges = Record<string, unknown>;

export function changesTo({ shape }: z.ZodObject): z.ZodType<SettingChanges, SettingChanges> {
  const optional = Object.entries(shape).map(([name, setting]) => [name, z.nullish(setting)]);
  return closedObject(Object.fromEntries(optional)).describe(
    "Settings to change. The others stay as they are, and null removes one.",
  );
}

export function applyChanges<Settings extends object>(
  schema: z.ZodType<Settings>,
  settings: Settings,
  changes: SettingChanges = {},
): Settings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const merged = Object.entries({ ...settings, ...Object.fromEntries(given) });
  return schema.parse(Object.fromEntries(merged.filter(([, value]) => value !== null)));
}
