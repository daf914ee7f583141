import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { byId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { newRun, runView } from "@/lib/runs/schema";
import { Arm, ReleaseStage, Verification } from "@/prisma/generated/enums";

const reason = z
  .string()
  .trim()
  .min(1, "Say why, or leave this out")
  .max(limits.proofTextChars, `Keep it within the limit of ${limits.proofTextChars} characters`);

const overrideReason = reason.optional().describe("Passes a gate that is not met. It is recorded as your judgement");

const SHARE = "Give a whole number from 1 to 99";

export const channel = z.enum(Arm);

export type Channel = z.infer<typeof channel>;

export const newReleaseRun = closedObject({
  ...byId.shape,
  ...newRun.pick({ input: true, project_id: true, base_commit: true }).shape,
});

export type NewReleaseRun = z.output<typeof newReleaseRun>;

export const canaryRequest = closedObject({
  ...byId.shape,
  traffic_percent: z.int(SHARE).min(1, SHARE).max(99, SHARE).optional().describe("50 for a new canary"),
  auto_promote: z.boolean().optional().describe("Promote it as soon as the evidence advises that"),
  override_reason: overrideReason,
});

export type CanaryRequest = z.output<typeof canaryRequest>;

export const promoteRequest = closedObject({ ...byId.shape, override_reason: overrideReason });

export type PromoteRequest = z.output<typeof promoteRequest>;

export const rollbackRequest = closedObject({
  ...byId.shape,
  channel,
  from_release_id: z.string().describe("Refuse unless this release is on the channel"),
  to_release_id: z.string().optional().describe("Refuse unless this release is the target"),
  reason: reason.optional(),
});

export type RollbackRequest = z.output<typeof rollbackRequest>;

export const releaseSummary = z.object({
  id: z.string(),
  agent_id: z.string(),
  name: z.string().describe("v1, v2 and so on, for each agent"),
  revision: z.string(),
  stage: z.enum(ReleaseStage),
  traffic_percent: z.int().describe("Its share of the agent's new work"),
  auto_promote: z.boolean(),
  judgement: z.string().nullable().describe("Why a person promoted it before its gate was met"),
  alerting: z.boolean().describe("Reins rolled it back, and nobody has dismissed that from the inbox"),
  created_at: z.iso.datetime(),
  promoted_at: z.iso.datetime().nullable(),
});

export type ReleaseSummary = z.infer<typeof releaseSummary>;

const requirement = z.object({
  id: z.enum(["simulation", "candidate_run", "real_runs", "regressions", "canary"]),
  met: z.boolean(),
  text: z.string().describe("What the release has, or what it still needs"),
});

export type Requirement = z.infer<typeof requirement>;

const gate = z.object({ open: z.boolean(), requirements: z.array(requirement) });

export type ReleaseGate = z.infer<typeof gate>;

const armView = z.object({
  succeeded: z.int(),
  failed: z.int(),
  cancelled: z.int(),
  unverified: z.int(),
  success_rate: z.number().nullable().describe("Of the draws that succeeded or failed"),
  interval: z.tuple([z.number(), z.number()]).describe("The rate's 95% Wilson interval"),
  mean_cost_usd: z.number().nullable(),
  mean_duration_ms: z.number().nullable(),
});

export type ArmView = z.infer<typeof armView>;

const comparison = z.object({ samples: z.int(), stable: armView, canary: armView });

export type Comparison = z.infer<typeof comparison>;

const verdict = z.object({
  kind: z.enum(["undecided", "nothing_to_verify", "not_worse", "worse"]),
  headline: z.string(),
  detail: z.string(),
  samples_remaining: z.int().nullable().describe("An estimate. Null when the results so far lead to no promotion"),
});

export type Verdict = z.infer<typeof verdict>;

const evidence = comparison.extend({
  verdict,
  waiting: z.int().describe("Draws whose run or review has not ended"),
  series: z.array(comparison).describe("The totals as they grew"),
});

export type CanaryEvidence = z.infer<typeof evidence>;

export const releaseView = releaseSummary.extend({
  gates: z.object({ canary: gate.nullable(), promote: gate.nullable() }).describe("Null for a step that is not ahead"),
  evidence: evidence.nullable().describe("Null unless it has been a canary"),
});

export type ReleaseView = z.infer<typeof releaseView>;

export const releaseRunView = runView.extend({
  verification: z.enum(Verification).nullable().describe("Null until the run has ended"),
  accepted_by: z.string().nullable(),
});

export type ReleaseRunView = z.infer<typeof releaseRunView>;

export const releaseDiff = z.object({
  against: z.string().nullable().describe("The stable release's name, unless there is none or this is it"),
  patch: z.string().nullable().describe("Unified hunks of the YAML. Null when the two have too little in common"),
  yaml: z.string(),
});

export type ReleaseDiff = z.infer<typeof releaseDiff>;

export const rollbackPreview = z.object({
  channel,
  from: releaseSummary,
  to: releaseSummary.describe("The release that takes its traffic"),
});

export type RollbackPreview = z.infer<typeof rollbackPreview>;

export const historyItem = z.object({
  seq: z.int(),
  action: z.string(),
  release_id: z.string().nullable(),
  actor: z.string().nullable().describe("Null when Reins acted by itself"),
  text: z.string(),
  reason: z.string().nullable(),
  created_at: z.iso.datetime(),
});

export type HistoryItem = z.infer<typeof historyItem>;
