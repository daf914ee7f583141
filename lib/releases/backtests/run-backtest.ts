import type { Actor } from "@/lib/access/actor";
import { loadRevision } from "@/lib/agents/revisions";
import { found, isReinsError, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { toMicros, toUsd } from "@/lib/base/money";
import { db, type Reader } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import { queueRun } from "@/lib/runs/queue-run";
import { loadRun } from "@/lib/runs/single-runs";
import type { Backtest } from "@/prisma/generated/client";
import { loadRelease } from "../release";
import { columnsOf, taskOf } from "../replays/replay";
import { lastBaselines } from "./baselines";
import type { NewBacktest } from "./schema";

/** Started all at once, the runs could spend a tight budget between them with none finished. */
const RUNS_AT_ONCE = 4;

export async function loadBacktest(reader: Reader, id: string): Promise<Backtest> {
  return found(await reader.backtest.findUnique({ where: { id } }), "backtest", id);
}

export async function startBacktest(actor: Actor, given: NewBacktest): Promise<string> {
  const { id: releaseId, agentId, revision } = await loadRelease(db(), given.id);
  const baselines = await lastBaselines(agentId, given.inputs);
  if (baselines.length === 0) {
    throw new ReinsError("conflict", `"${agentId}" has finished no real run to replay. Give it some work first.`);
  }
  return transact(async (tx) => {
    const other = await tx.backtest.findFirst({ where: { releaseId, replays: { some: { verdict: null } } } });
    if (other) {
      throw new ReinsError(
        "conflict",
        `The backtest ${other.id} of this release is running. Wait for it, or cancel it.`,
      );
    }
    const id = newId("backtest");
    const backtest = await tx.backtest.create({
      data: { id, agentId, releaseId, revision, maxCostMicros: toMicros(given.max_cost_usd), startedById: actor.id },
    });
    await tx.replay.createMany({
      data: baselines.flatMap(({ runId, ruling, ...baseline }) => {
        const shared = { backtestId: id, sourceRunId: runId, expectation: JSON.stringify(baseline.expectation) };
        return [
          { id: newId("replay"), ...shared, revision: baseline.revision, runId, ...columnsOf(ruling) },
          { id: newId("replay"), ...shared, revision },
        ];
      }),
    });
    await fillSlots(tx, backtest);
    recordChange(tx, actor, { kind: "backtest", id, action: "created" });
    return id;
  });
}

/** Follows each verdict. What stopped one run for want of money, or refuses the next, would stop all the rest. */
export async function advanceBacktest(tx: Tx, id: string): Promise<void> {
  const backtest = await tx.backtest.findUnique({ where: { id } });
  if (!backtest) {
    return;
  }
  const unjudged = await tx.replay.findMany({ where: { backtestId: id, verdict: "unknown" }, select: { runId: true } });
  const starved = await tx.run.findFirst({
    where: { id: { in: unjudged.flatMap(({ runId }) => runId ?? []) }, failure: { in: ["budget", "unpriced"] } },
    select: { error: true },
  });
  if (starved) {
    return dropWaiting(tx, id, starved.error ?? "");
  }
  try {
    await fillSlots(tx, backtest);
  } catch (error) {
    if (!isReinsError(error)) {
      throw error;
    }
    await dropWaiting(tx, id, error.message);
  }
}

export function cancelBacktest(actor: Actor, id: string): Promise<void> {
  return transact(async (tx) => {
    await loadBacktest(tx, id);
    const open = await tx.replay.findMany({ where: { backtestId: id, verdict: null }, select: { runId: true } });
    if (open.length === 0) {
      throw new ReinsError("conflict", "This backtest has finished, so there is nothing to cancel.");
    }
    await dropWaiting(tx, id, `${actor.name} cancelled the backtest.`);
    for (const { runId } of open) {
      await cancelIfOpen(tx, runId, actor);
    }
    recordChange(tx, actor, { kind: "backtest", id, action: "updated" });
  });
}

async function fillSlots(tx: Tx, { id, agentId, startedById, maxCostMicros, ...backtest }: Backtest): Promise<void> {
  const next = await tx.replay.findMany({
    where: { backtestId: id, verdict: null },
    orderBy: { id: "asc" },
    take: RUNS_AT_ONCE,
  });
  const revision = await loadRevision(tx, agentId, backtest.revision);
  const allowance = {
    goal_cost_usd: null,
    unit_cost_usd: null,
    duration_ms: null,
    replay_cost_usd: toUsd(maxCostMicros),
  };
  for (const replay of next.filter(({ runId }) => runId === null)) {
    const task = await taskOf(tx, await loadRun(tx, replay.sourceRunId));
    const run = await queueRun(tx, { ...task, revision, simulation: true, startedById, replayId: id, allowance });
    await tx.replay.update({ where: { id: replay.id }, data: { runId: run.id } });
  }
}

async function dropWaiting(tx: Tx, backtestId: string, cause: string): Promise<void> {
  await tx.replay.updateMany({
    where: { backtestId, runId: null, verdict: null },
    data: { verdict: "unknown", reason: `It was not run. ${cause}` },
  });
}
