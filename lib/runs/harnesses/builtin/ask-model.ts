import { setTimeout as sleep } from "node:timers/promises";
import { llmOf } from "@/lib/agents/definition";
import { isReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { toUsd } from "@/lib/base/money";
import { inputBound } from "@/lib/models/budget/input-bound";
import { settleCall } from "@/lib/models/budget/settle-call";
import { callModel, type ModelRequest, type ModelResult } from "@/lib/models/call-model";
import { loadProvider } from "@/lib/models/provider";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { RunFailure } from "../../failures";
import { ownSteps } from "../../history";
import { budgetFailure, reserve } from "../../reserve";
import type { RunSession } from "../../session";
import { ProviderBusy } from "../../suspend-run";
import { compact } from "./compact";
import { conversationOf } from "./conversation";

export type Prefix = Pick<ModelRequest, "system" | "tools">;

type Refusal = Extract<ModelResult, { kind: "failure" }>;

/** The pauses before trying again after a dropped connection or a server error. */
const RETRY_PAUSES_MS = [250, 1000];

/** Records the model's next reply, or a compaction that makes room for it. */
export async function askModel(session: RunSession, prefix: Prefix): Promise<void> {
  let refusal = await attempt(session, prefix);
  for (const pauseMs of RETRY_PAUSES_MS) {
    if (refusal?.cause === "unavailable" || refusal?.cause === "cut_off") {
      await session.clock.without(() => sleep(pauseMs, undefined, { signal: session.interrupted }));
      refusal = await attempt(session, prefix);
    }
  }
  if (refusal?.cause === "rate_limit") {
    throw new ProviderBusy({ retryAfterMs: refusal.retryAfterMs });
  }
  if (refusal?.cause === "context_overflow") {
    return makeRoom(session, refusal);
  }
  if (refusal) {
    throw new RunFailure(refusal.cause === "misconfigured" ? refusal.cause : "model", refusal.message);
  }
}

async function attempt(session: RunSession, prefix: Prefix): Promise<Refusal | null> {
  const { model, temperature, provider: providerId } = llmOf(session.definition);
  const provider = await loadProvider(db(), providerId).catch((error: unknown) => {
    throw isReinsError(error) ? new RunFailure("misconfigured", error.message) : error;
  });
  if (provider.waitUntil && provider.waitUntil > new Date()) {
    throw new ProviderBusy({ until: provider.waitUntil });
  }
  const { messages, previous } = conversationOf(session.history);
  const grant = await reserve(session, provider, inputBound({ ...prefix, messages }, previous));
  const { signal, output, clock } = session;
  const startedAt = clock.workedMs;
  const result = await callModel({
    ...prefix,
    provider,
    model,
    temperature,
    messages,
    maxTokens: grant.maxTokens,
    signal,
    onText: output.show,
  });
  if (result.kind === "failure") {
    await transact((tx) => settleCall(tx, grant.reservationId, result.mayBeBilled ? "unknown" : "refused"));
    return result;
  }
  const { parts, finish, usage } = result;
  await session.record(async (tx) => {
    const micros = await settleCall(tx, grant.reservationId, usage ? { provider, model, usage } : "unknown");
    return [{ kind: "reply", parts, finish, usage, cost_usd: micros === null ? null : toUsd(micros) }];
  }, clock.workedMs - startedAt);
  if (finish === "length" && grant.limitedBy) {
    const message = `The reply was cut off: ${grant.limitedBy.label} had room for only ${grant.maxTokens} more tokens.`;
    throw budgetFailure(session, grant.limitedBy.ledger, message);
  }
  return null;
}

async function makeRoom(session: RunSession, refusal: Refusal): Promise<void> {
  const { history } = session;
  const compactions = ownSteps(history).filter((step) => step.kind === "compaction").length;
  const steps = history.map((step) => step.content);
  const compaction = compactions < limits.compactionsPerRun ? compact(steps, conversationOf(history).messages) : null;
  if (!compaction) {
    throw new RunFailure(
      "context",
      `The conversation does not fit the model, and cannot be shortened further. ${refusal.message}`,
    );
  }
  await session.record(async () => [compaction]);
}
