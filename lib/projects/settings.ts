import path from "node:path";
import { z } from "zod";
import { slug } from "@/lib/base/ids";
import { usd } from "@/lib/base/money";

const reviewPolicy = z.enum(["human_required"], "This version offers human_required only");

/** Resolved instance → project → goal. A goal takes its values when it starts. */
export const goalSettings = z.strictObject({
  task_review_policy: reviewPolicy,
  workspace_review_policy: reviewPolicy,
  target: z.enum(["direct"], "This version offers direct only"),
  max_auto_retries: z.int().min(1).max(10),
  planner_agent_id: slug.optional(),
  worker_agent_id: slug.optional(),
  reviewer_agent_id: slug.optional(),
  reconciler_agent_id: slug.optional(),
});

export type GoalSettings = z.infer<typeof goalSettings>;

export const goalOverrides = goalSettings.partial();

export type GoalOverrides = z.infer<typeof goalOverrides>;

const defaultSettings: GoalSettings = {
  task_review_policy: "human_required",
  workspace_review_policy: "human_required",
  target: "direct",
  max_auto_retries: 3,
};

const plainText = z
  .string()
  .trim()
  .regex(/^[^\0]+$/, "Give some text, with no NUL character");

const command = plainText.max(10_000);

const relativePath = plainText.refine(
  (file) => !path.isAbsolute(file) && !file.split("/").some((part) => part === ".." || part === ".git"),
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
  setup_command: command.optional(),
  build_command: command.optional(),
  test_command: command.optional(),
  copy_files: z.array(relativePath).max(100).optional(),
  allowed_hosts: z.array(host).max(100).optional(),
  readable_paths: z.array(plainText.refine(path.isAbsolute, "Give an absolute path")).max(100).optional(),
  allow_unconfined_commands: z.boolean().optional(),
});

export type ProjectSettings = z.infer<typeof projectSettings>;

export const instanceSettings = goalOverrides.extend({
  max_daily_cost_usd: usd.optional(),
  max_monthly_cost_usd: usd.optional(),
});

export type InstanceSettings = z.infer<typeof instanceSettings>;

/** Later layers win. Values that are not a goal's to take are left behind. */
export function resolveSettings(...layers: GoalOverrides[]): GoalSettings {
  const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
  return z.object(goalSettings.shape).parse({ ...defaultSettings, ...Object.fromEntries(given) });
}
