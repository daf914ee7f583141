import { limits } from "@/lib/base/limits";
import { query } from "@/lib/platform/db/driver";
import { addToRows, insertRows } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { maskSecrets } from "@/lib/platform/masking";
import { sha256 } from "@/lib/platform/secrets";
import { Prisma } from "@/prisma/generated/client";
import { excerpt } from "./excerpt";
import type { Judgement } from "./judge";
import type { Observation } from "./observation";
import { proofKey } from "./proof-key";
import { type Link, type ProofRecord, proofRecord } from "./schema";
import { searchForm } from "./search-text";
import { PROOF, signStatement } from "./statements";

export { prepareProofKey } from "./proof-key";

/** Signs a finished run onto the end of the chain, and counts it in its revision's score. */
export async function recordProof(tx: Tx, observation: Observation, judgement: Judgement): Promise<void> {
  const [latest = null] = await query<Link>(tx, Prisma.sql`SELECT seq, hash FROM "Proof" ORDER BY seq DESC LIMIT 1`);
  const record = recordOf(observation, judgement, latest);
  const { envelope, hash } = signStatement({ predicateType: PROOF, predicate: record }, proofKey());
  const { runId, agentId, revision, goalId, simulation } = observation;
  const { outcome, verification } = judgement;
  const proof = {
    seq: record.seq,
    runId,
    hash,
    envelope: JSON.stringify(envelope),
    agentId,
    revision,
    goalId,
    outcome,
    verification,
    simulation,
    searchText: searchForm(`${runId} ${agentId} ${record.input}`),
    createdAt: observation.finishedAt,
  };
  const sample = { agentId, revision, verified: 0, failed: 0, unverified: 0, [verification]: 1 };
  await Promise.all([
    insertRows(tx, "Proof", [proof]),
    addToRows(tx, "Tally", ["agentId", "revision"], isSample(observation, judgement) ? [sample] : []),
  ]);
}

/** A budget that ran out says nothing of the agent. Its mission's own limit does, and shows as a failed check. */
function isSample({ simulation, outOfBudget }: Observation, { outcome, checks }: Judgement): boolean {
  const isExcused = outOfBudget && checks.every(({ status }) => status !== "fail");
  return !simulation && outcome !== "cancelled" && !isExcused;
}

/** Of the masked text, so that it matches the transcript and cannot confirm a guess at a secret. */
function digest(text: string): string {
  return sha256(maskSecrets(text));
}

function recordOf(seen: Observation, judgement: Judgement, latest: Link | null): ProofRecord {
  return {
    seq: (latest?.seq ?? 0) + 1,
    previous: latest?.hash ?? null,
    run_id: seen.runId,
    goal_id: seen.goalId,
    unit_id: seen.unitId,
    project_id: seen.projectId,
    agent_id: seen.agentId,
    revision: seen.revision,
    provider: seen.provider,
    model: seen.model,
    simulation: seen.simulation,
    scripted: seen.scripted,
    outcome: judgement.outcome,
    verification: judgement.verification,
    checks: judgement.checks,
    input: excerpt(seen.input),
    input_sha256: digest(seen.input),
    output: seen.output === null ? null : excerpt(seen.output),
    output_sha256: seen.output === null ? null : digest(seen.output),
    error: seen.error === null ? null : excerpt(seen.error),
    calls: seen.calls.slice(-limits.proofCalls).map((call) => ({
      tool: excerpt(call.tool, limits.titleLength),
      status: call.status,
      effect: call.effect,
      input_sha256: digest(call.input),
      result_sha256: digest(call.result),
      duration_ms: call.durationMs,
      inherited: call.inherited,
    })),
    tool_calls: seen.calls.length,
    model_calls: seen.modelCalls,
    harness: seen.harness && { kind: seen.harness.kind, reported_cost_usd: seen.harness.reportedCostUsd },
    // A provider reports these, and a count that JSON cannot hold is no count.
    tokens: proofRecord.shape.tokens.safeParse(seen.tokens).data ?? null,
    cost_usd: seen.costUsd,
    duration_ms: seen.durationMs,
    base_tree: seen.baseTree,
    final_tree: seen.finalTree,
    started_at: seen.startedAt.toISOString(),
    finished_at: seen.finishedAt.toISOString(),
  };
}
