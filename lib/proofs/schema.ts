import { z } from "zod";
import { harnessKind } from "@/lib/agents/harnesses/schema";
import { callEffect } from "@/lib/base/call-effect";
import { limits } from "@/lib/base/limits";
import { pageOf, pageQuery } from "@/lib/base/pages";

export const outcome = z.enum(["succeeded", "failed", "cancelled"]);
export const verification = z.enum(["verified", "failed", "unverified"]);

export type Outcome = z.infer<typeof outcome>;
export type Verification = z.infer<typeof verification>;

export const sha256Hex = z.string().regex(/^[0-9a-f]{64}$/);

export const judgedCheck = z.object({
  id: z.string(),
  type: z.string(),
  status: z.enum(["pass", "fail", "unknown"]),
  expected: z.string(),
  actual: z.string(),
});

export type JudgedCheck = z.infer<typeof judgedCheck>;

export const envelope = z
  .object({
    payloadType: z.string(),
    payload: z.string(),
    signatures: z.array(z.object({ keyid: z.string().optional(), sig: z.string() })),
  })
  .describe("A DSSE envelope around an in-toto statement.");

export type Envelope = z.infer<typeof envelope>;

/** What a proof signs. Proofs are kept for good, so a field can be added here only as an optional one. */
export const proofRecord = z.object({
  seq: z.int().min(1),
  previous: sha256Hex.nullable().describe("The hash of the proof before this one."),
  run_id: z.string(),
  goal_id: z.string().nullable(),
  unit_id: z.string().nullable(),
  project_id: z.string().nullable(),
  agent_id: z.string(),
  revision: z.string(),
  provider: z.string(),
  model: z.string(),
  simulation: z.boolean(),
  scripted: z.boolean(),
  outcome,
  verification,
  checks: z.array(judgedCheck),
  input: z.string().describe("Clipped in the middle when long, as are `output` and `error`."),
  input_sha256: sha256Hex,
  output: z.string().nullable(),
  output_sha256: sha256Hex.nullable(),
  error: z.string().nullable(),
  calls: z.array(
    z.object({
      tool: z.string(),
      status: z.enum(["succeeded", "failed", "denied"]),
      effect: callEffect.optional().describe("Set on a call to an MCP tool that is not read-only."),
      input_sha256: sha256Hex,
      result_sha256: sha256Hex,
      duration_ms: z.number(),
      inherited: z.boolean(),
    }),
  ),
  tool_calls: z.number().describe(`Counts them all, where \`calls\` lists the last ${limits.proofCalls}.`),
  model_calls: z.number().nullable(),
  harness: z
    .object({ kind: harnessKind, reported_cost_usd: z.number().nullable() })
    .optional()
    .describe("Set for an outside agent. `calls` then holds only what it reported."),
  tokens: z.object({ input: z.number(), output: z.number() }).nullable(),
  cost_usd: z.number().nullable(),
  duration_ms: z.number(),
  base_tree: z.string().nullable(),
  final_tree: z.string().nullable(),
  started_at: z.iso.datetime(),
  finished_at: z.iso.datetime(),
});

export type ProofRecord = z.infer<typeof proofRecord>;

/** What an attestation signs. */
export const attestationRecord = z.object({
  id: z.string(),
  run_id: z.string(),
  proof_hash: sha256Hex,
  check_id: z.string(),
  claim: z.string(),
  holds: z.boolean(),
  notes: z.string().nullable(),
  person: z.object({ id: z.string(), name: z.string() }),
  created_at: z.iso.datetime(),
});

export type AttestationRecord = z.infer<typeof attestationRecord>;

/** What a replay's verdict signs. It is reached after the run has ended, so it stands beside the proof. */
export const verdictRecord = z.object({
  id: z.string(),
  run_id: z.string(),
  proof_hash: sha256Hex,
  regression_check_id: z.string().nullable(),
  backtest_id: z.string().nullable(),
  verdict: judgedCheck.shape.status,
  findings: z.array(judgedCheck),
  reason: z.string().nullable(),
  created_at: z.iso.datetime(),
});

export type VerdictRecord = z.infer<typeof verdictRecord>;

const link = z.object({ seq: z.int().min(1), hash: sha256Hex });

export type Link = z.infer<typeof link>;

/** What the first line of an export signs: all that the lines after it must hold. */
export const headRecord = z.object({
  latest: link.nullable(),
  /** The one proof that was exported, or null for the whole chain. */
  only: link.nullable(),
  attestations: z.int().min(0),
  signed_at: z.iso.datetime(),
});

export type HeadRecord = z.infer<typeof headRecord>;

const signatureValid = z
  .boolean()
  .describe("Whether this server's key signed exactly this record. Checked on each read.");

export const attestationView = attestationRecord.extend({ signature_valid: signatureValid, envelope });

export type AttestationView = z.infer<typeof attestationView>;

export const proofView = proofRecord.extend({
  hash: sha256Hex.describe("SHA-256 of the envelope's payload."),
  signature_valid: signatureValid,
  checks: z.array(judgedCheck.extend({ attestation: attestationView.omit({ envelope: true }).nullable() })),
  attestations: z.array(attestationView).describe("Oldest first."),
  replay: verdictRecord
    .extend({ signature_valid: signatureValid, envelope })
    .nullable()
    .describe("What a regression check or a backtest made of this run, if it was a replay."),
  envelope,
});

export type ProofView = z.infer<typeof proofView>;

export const proofSummary = proofView.pick({
  seq: true,
  hash: true,
  signature_valid: true,
  run_id: true,
  goal_id: true,
  agent_id: true,
  revision: true,
  model: true,
  simulation: true,
  scripted: true,
  outcome: true,
  verification: true,
  input: true,
  cost_usd: true,
  duration_ms: true,
  finished_at: true,
});

export type ProofSummary = z.infer<typeof proofSummary>;

export const proofPage = pageOf(proofSummary).extend({
  unreadable: z.array(z.number()).describe("The numbers of proofs on this page that are too damaged to show."),
});

export type ProofPage = z.infer<typeof proofPage>;

export const proofQuery = pageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{0,9}$/, "Give the next_cursor of the page before")
    .optional(),
  q: z
    .string()
    .trim()
    .max(limits.titleLength)
    .optional()
    .describe("Part of an input, agent id or run id, or a proof's hash."),
  agent_id: z.string().optional(),
  goal_id: z.string().optional(),
  outcome: outcome.optional(),
  verification: verification.optional(),
  simulation: z.union([z.boolean(), z.stringbool()], "Give true or false").optional(),
});

export type ProofQuery = z.output<typeof proofQuery>;

export const newAttestation = z.strictObject({
  id: z.string(),
  check_id: z.string(),
  holds: z.boolean(),
  notes: z
    .string()
    .trim()
    .max(limits.proofTextChars, `Keep it within the limit of ${limits.proofTextChars} characters`)
    .optional(),
});

export type NewAttestation = z.infer<typeof newAttestation>;

export const reliability = z.object({
  samples: z.number().describe("Finished runs, without simulations and those that were cancelled or out of budget."),
  score: z.number().describe("Verified runs over samples, from 0 to 1."),
  verified: z.number(),
  failed: z.number(),
  unverified: z.number(),
  interval: z.tuple([z.number(), z.number()]).describe("The score's 95% Wilson interval."),
});

export type Reliability = z.infer<typeof reliability>;

export const noReliability: Reliability = {
  samples: 0,
  score: 0,
  verified: 0,
  failed: 0,
  unverified: 0,
  interval: [0, 1],
};
