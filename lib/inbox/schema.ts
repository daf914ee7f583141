import { z } from "zod";
import type { Permission } from "@/lib/access/roles";

/** Most urgent first: a countdown lands by itself, and a question holds up an agent in mid-task. */
export const inboxKind = z.enum([
  "countdown",
  "uncertain_write",
  "permission",
  "question",
  "landing",
  "conflict",
  "review",
  "winner",
  "change",
  "pull_request",
  "canary",
  "promotion",
  "plan",
  "blocked",
  "paused",
  "frozen",
  "regression",
  "fault",
]);

const permission = z.enum([
  "goals.write",
  "questions.answer",
  "proposals.decide",
  "changes.decide",
  "regressions.decide",
  "branches.promote",
  "releases.manage",
  "commands.allow",
] satisfies Permission[]);

export const inboxItem = z.object({
  id: z.string().describe("Of the record that waits"),
  kind: inboxKind,
  title: z.string(),
  reason: z.string(),
  url: z.string().describe("The page on which to decide, as a path"),
  goal_id: z.string().nullable(),
  permission: permission.describe("What deciding it needs"),
  assignee: z.object({ id: z.string(), name: z.string() }).nullable().describe("Who is asked to review it"),
  barred_id: z
    .string()
    .nullable()
    .describe("Who may not approve it, having started its goal. Of several, the caller if they are one"),
  mine: z.boolean().describe("Whether it waits for the caller"),
  cost_usd: z.number().nullable().optional().describe("Of the work behind it, if there is any. Null when unknown"),
  scripted: z.boolean(),
  since: z.iso.datetime(),
  apply_at: z.iso.datetime().nullable(),
});

export type InboxItem = z.infer<typeof inboxItem>;

/** An item as it is for everyone. */
export type Need = Omit<InboxItem, "mine" | "barred_id"> & { barredIds: string[] };

export const kindLabels: Record<InboxItem["kind"], string> = {
  countdown: "Countdown",
  uncertain_write: "Uncertain write",
  permission: "Permission",
  question: "Question",
  landing: "Landing held up",
  conflict: "Conflict",
  review: "Proposal",
  winner: "Winner to pick",
  change: "Outside change",
  pull_request: "Pull request",
  canary: "Canary verdict",
  promotion: "Promotion",
  plan: "Plan",
  blocked: "Blocked",
  paused: "Paused",
  frozen: "Frozen agent",
  regression: "Regression check",
  fault: "Fault",
};
