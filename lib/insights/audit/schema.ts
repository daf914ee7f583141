import { z } from "zod";
import type { EventBody } from "@/lib/base/events";
import { optionalId } from "@/lib/base/ids";
import { pageQuery } from "@/lib/base/pages";

export const via = z.enum(["web", "api", "cli", "mcp"]);

/** The types of event that a person can cause. */
export const actionKind = z.enum([
  "access.changed",
  "record.changed",
  "goal.created",
  "goal.edited",
  "goal.status",
  "unit.status",
  "unit.forked",
  "plan.accepted",
  "winner.picked",
  "steering.received",
  "steering.decided",
  "question.answered",
  "run.status",
  "write.status",
  "proof.attested",
  "proposal.assigned",
  "proposal.reviewed",
  "proposal.status",
  "conflict.status",
  "release.changed",
  "agent.frozen",
  "change.status",
  "operation.called",
] satisfies EventBody["type"][]);

const moment = z.union(
  [z.iso.datetime({ offset: true }), z.iso.date()],
  "Give a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z",
);

const auditFilter = z.strictObject({
  actor_id: optionalId,
  via: via.optional(),
  kind: actionKind.optional(),
  goal_id: optionalId,
  since: moment.optional().describe("From this moment on. A date alone means its start in UTC"),
  before: moment.optional().describe("Up to this moment, which is left out"),
});

export const auditQuery = auditFilter.extend(pageQuery.shape);

export const exportQuery = auditFilter.extend({ format: z.enum(["csv", "jsonl"]).default("csv") });

export const auditEntry = z.object({
  id: z.string(),
  created_at: z.iso.datetime(),
  actor: z
    .object({ id: z.string(), name: z.string(), email: z.string() })
    .nullable()
    .describe("Null for someone who was not signed in"),
  via: z.string(),
  kind: z.string(),
  action: z.string().describe("In plain words, which follow the actor's name"),
  detail: z.string().nullable(),
  goal: z.object({ id: z.string(), title: z.string() }).nullable(),
  url: z.string().nullable().describe("The page that shows what was acted on"),
  data: z.record(z.string(), z.unknown()).describe("The event's own fields"),
});

export type Via = z.infer<typeof via>;
export type ActionKind = z.infer<typeof actionKind>;
export type AuditFilter = z.infer<typeof auditFilter>;
export type AuditQuery = z.infer<typeof auditQuery>;
export type ExportQuery = z.infer<typeof exportQuery>;
export type AuditEntry = z.infer<typeof auditEntry>;
