import { z } from "zod";
import { callEffect } from "@/lib/base/call-effect";
import { closedObject } from "@/lib/base/closed-object";
import { commitId } from "@/lib/base/ids";
import { prompt } from "@/lib/base/text";
import { replyPart, usage } from "@/lib/models/messages";
import { QuestionKind, QuestionStatus, RunRole, RunStatus } from "@/prisma/generated/enums";
import { failureKind } from "./failures";
import { about } from "./question-schema";

export const stepContent = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("input"), origin: z.enum(["task", "feedback"]), text: z.string() }),
  z.object({
    kind: z.literal("reply"),
    parts: z.array(replyPart),
    finish: z.enum(["complete", "length", "filtered"]),
    usage: usage.nullable(),
    cost_usd: z.number().nullable(),
    /** Set on what an outside agent said, with whether that ended its work. Its `cost_usd` is only what it reported. */
    turn: z.enum(["open", "ended"]).optional(),
  }),
  z.object({
    kind: z.literal("tool"),
    call_id: z.string(),
    name: z.string(),
    input: z.string(),
    subject: z.string(),
    status: z.enum(["succeeded", "failed", "denied"]),
    text: z.string(),
    effect: callEffect.optional(),
    write_id: z.string().optional(),
  }),
  /** From here on the model sees `summary` and only the last `kept` messages before it. */
  z.object({ kind: z.literal("compaction"), summary: z.string(), kept: z.int() }),
  /** An outside agent has been started. */
  z.object({
    kind: z.literal("session"),
    text: z.string(),
    /** An ACP agent's session. It can be reopened only where `scope` is the same. */
    acp: z.object({ id: z.string(), scope: z.string(), resumable: z.boolean(), resumed: z.boolean() }).optional(),
  }),
  z.object({
    kind: z.literal("plan"),
    entries: z.array(z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })),
  }),
  z.object({ kind: z.literal("failure"), message: z.string() }),
]);

export type StepContent = z.infer<typeof stepContent>;
export type StepOf<Kind extends StepContent["kind"]> = Extract<StepContent, { kind: Kind }>;

/** The bounds that a goal puts on one of its runs. Null means that none was stated. */
export const allowance = z.object({
  goal_cost_usd: z.number().nullable(),
  unit_cost_usd: z.number().nullable(),
  duration_ms: z.number().nullable(),
  /** Shared by all the runs that have the same `replayId`. */
  replay_cost_usd: z.number().optional(),
});

export type Allowance = z.infer<typeof allowance>;

export const newRun = closedObject({
  agent_id: z.string(),
  input: prompt,
  simulation: z.boolean().default(false),
  project_id: z.string().optional(),
  base_commit: commitId.optional(),
});

export type NewRun = z.output<typeof newRun>;

export const runView = z.object({
  id: z.string(),
  status: z.enum(RunStatus),
  role: z.enum(RunRole),
  agent_id: z.string(),
  revision: z.string(),
  project_id: z.string().nullable(),
  goal_id: z.string().nullable(),
  unit_id: z.string().nullable(),
  simulation: z.boolean(),
  scripted: z.boolean(),
  input: z.string(),
  output: z.string().nullable(),
  error: z.string().nullable(),
  failure: failureKind.nullable(),
  waiting_on: z.string().nullable(),
  base_commit: z.string().nullable(),
  head_commit: z.string().nullable(),
  changed_files: z.boolean(),
  cost_usd: z.number().nullable().describe("Null when unknown"),
  tokens: z.number(),
  duration_ms: z.number(),
  created_at: z.iso.datetime(),
  finished_at: z.iso.datetime().nullable(),
});

export type RunView = z.infer<typeof runView>;

export const stepView = z.object({
  id: z.string(),
  position: z.int(),
  content: stepContent,
  commit: z.string().nullable(),
  duration_ms: z.number(),
  finished_at: z.iso.datetime(),
});

export type StepView = z.infer<typeof stepView>;

export const questionView = z.object({
  id: z.string(),
  kind: z.enum(QuestionKind),
  status: z.enum(QuestionStatus),
  run_id: z.string().nullable(),
  goal_id: z.string().nullable(),
  unit_id: z.string().nullable(),
  text: z.string().describe("The question, or the command that needs permission"),
  about: about.nullable(),
  answer: z.string().nullable(),
  allow: z.boolean().nullable(),
  created_at: z.iso.datetime(),
});

export type QuestionView = z.infer<typeof questionView>;
