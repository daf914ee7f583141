import { z } from "zod";
import { decision, severity, signalSource } from "./steering";

function event<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  data: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; data: z.ZodObject<Shape> }> {
  return z.object({ type: z.literal(type), data: z.object(data) });
}

const run = { run_id: z.string() };
const proposal = { proposal_id: z.string(), commit: z.string() };
const status = { status: z.string(), reason: z.string().nullable() };

/** Everything that Reins records. Stored events are read back through this union, so a change here needs a migration. */
export const eventBody = z.discriminatedUnion("type", [
  event("record.changed", {
    kind: z.enum([
      "user",
      "token",
      "provider",
      "project",
      "agent",
      "settings",
      "sample",
      "job",
      "resource",
      "mcp_server",
      "harness",
      "webhook",
      "regression_check",
      "backtest",
      "device",
      "notifications",
    ]),
    id: z.string(),
    action: z.enum(["created", "updated", "removed"]),
  }),
  event("access.changed", {
    action: z.enum([
      "signed_in",
      "sign_in_failed",
      "signed_out",
      "invited",
      "invitation_revoked",
      "joined",
      "roles_changed",
      "removed",
      "password_changed",
      "reset_issued",
      "password_reset",
      "identity_linked",
    ]),
    /** Whose access it is. */
    email: z.string(),
    /** The way in, or the roles. */
    detail: z.string().nullable(),
  }),
  /** A person's call that left no other event in their name. `operation` is its method and route. */
  event("operation.called", { operation: z.string(), summary: z.string(), id: z.string().nullable() }),
  event("goal.created", { title: z.string() }),
  event("goal.edited", { fields: z.array(z.string()) }),
  event("goal.status", status),
  event("unit.status", status),
  event("unit.forked", {
    from_unit_id: z.string(),
    reason: z.enum(["redirect", "replay", "counterfactual"]),
    step_id: z.string().nullable(),
    constraint: z.string().nullable(),
    agent_id: z.string(),
    model: z.string().nullable(),
  }),
  event("winner.picked", { unit_id: z.string(), rejected_unit_ids: z.array(z.string()), notes: z.string().nullable() }),
  event("plan.accepted", { tasks: z.number() }),
  event("run.status", { ...run, ...status }),
  event("run.step", {
    ...run,
    step_id: z.string(),
    kind: z.enum(["input", "reply", "tool", "compaction", "failure", "session", "plan"]),
    /** The tool's name, for a tool step. */
    tool: z.string().nullable(),
    summary: z.string(),
    failed: z.boolean(),
  }),
  event("question.asked", { question_id: z.string(), kind: z.string(), text: z.string() }),
  event("question.answered", { question_id: z.string(), answer: z.string() }),
  event("write.status", { ...run, write_id: z.string(), tool: z.string(), ...status }),
  event("proof.attested", { ...run, check_id: z.string(), holds: z.boolean() }),
  event("proposal.created", { ...proposal, files: z.number() }),
  event("proposal.reviewed", { ...proposal, author: z.string(), verdict: z.string(), notes: z.string().nullable() }),
  event("proposal.assigned", { ...proposal, assignee: z.string().nullable() }),
  event("conflict.status", { conflict_id: z.string(), ...status }),
  event("proposal.status", { ...proposal, ...status }),
  event("steering.received", {
    signal_id: z.string(),
    source: signalSource,
    severity,
    scope: z.object({ unit_ids: z.array(z.string()) }),
    feedback: z.string(),
  }),
  event("steering.decided", { signal_id: z.string(), decision, rationale: z.string() }),
  event("agent.frozen", { agent_id: z.string(), frozen: z.boolean(), reason: z.string().nullable() }),
  event("release.changed", {
    agent_id: z.string(),
    release_id: z.string(),
    action: z.string(),
    stage: z.string(),
    traffic_percent: z.number().nullable(),
    reason: z.string().nullable(),
  }),
  event("change.status", { change_id: z.string(), ...status }),
]);

export type EventBody = z.infer<typeof eventBody>;

/** The events that are worth telling another system of. The rest are the running commentary of a goal's timeline. */
export const announcedType = z.enum([
  "goal.status",
  "run.status",
  "question.asked",
  "proposal.created",
  "proposal.reviewed",
  "proposal.status",
  "conflict.status",
  "winner.picked",
  "release.changed",
  "agent.frozen",
  "change.status",
]);

export const eventView = z.intersection(
  z.object({
    seq: z.number(),
    unit_id: z.string().nullable(),
    actor: z.object({ id: z.string(), name: z.string() }).nullable(),
    via: z.string().nullable().describe("How the actor acted: web, api, cli, or mcp for their assistant"),
    created_at: z.iso.datetime(),
  }),
  eventBody,
);

export type EventView = z.infer<typeof eventView>;

/** A hint to live listeners. It can be lost: whoever needs the facts reads the log. */
export const notice = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("appended"), stream: z.string(), types: z.array(z.string()) }),
  /** `text` is the latest stretch of what a model or command is writing, whole, so a missed notice leaves no gap. */
  z.object({ kind: z.literal("output"), stream: z.string(), run_id: z.string(), text: z.string() }),
]);

export type Notice = z.infer<typeof notice>;
