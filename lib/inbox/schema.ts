import { z } from "zod";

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
  "plan",
  "blocked",
  "paused",
  "frozen",
  "regression",
  "fault",
]);

export const inboxItem = z.object({
  id: z.string().describe("Of the record that waits"),
  kind: inboxKind,
  title: z.string(),
  reason: z.string(),
  url: z.string().describe("The page on which to decide, as a path"),
  goal_id: z.string().nullable(),
  scripted: z.boolean(),
  since: z.iso.datetime(),
  apply_at: z.iso.datetime().nullable(),
});

export type InboxItem = z.infer<typeof inboxItem>;
