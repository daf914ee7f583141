import { limits } from "@/lib/base/limits";
import { ledgers, spendOn } from "@/lib/models/budget/ledgers";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { broadcast } from "@/lib/platform/events/bus";
import { agentStream } from "@/lib/platform/events/log";
import type { Draw, Release } from "@/prisma/generated/client";
import { recordAct } from "../history";
import { promoteIfDue } from "../promote";
import { withdrawCanary } from "../roll-back";
import { scheduleLook, storeTrial } from "./begin-trial";
import { isWorse } from "./rule";
import { type Effort, type Trial, trialOf, withNextInOrder, withOutcome } from "./trial";
import { explain, verdictOf } from "./verdict";

/** The draws that one transaction reads. Those that a slow review held up take as many jobs as they need. */
const BATCH = 50;

function liveCanary(tx: Tx, id: string): Promise<Release | null> {
  return tx.release.findFirst({ where: { id, stage: "canary" } });
}

/** A cancelled run was cut short, and would make its side look cheap and quick. */
async function effortOf(tx: Tx, { runId, outcome }: Draw): Promise<Effort> {
  if (outcome === "cancelled") {
    return { costUsd: null, durationMs: null };
  }
  const run = await tx.run.findUnique({ where: { id: runId }, select: { workedMs: true } });
  const spend = await spendOn(tx, ledgers.run(runId));
  return { costUsd: spend.usd, durationMs: run?.workedMs ?? null };
}

/** Bets on each draw whose turn has come, and says when there will be more to take even if no draw is settled. */
async function takeInOrder(tx: Tx, canary: Release, held: Trial): Promise<{ trial: Trial; moreAt: number }> {
  const now = Date.now();
  const where = { releaseId: canary.id, id: { gt: held.through } };
  const draws = await tx.draw.findMany({ where, orderBy: { id: "asc" }, take: BATCH });
  let trial = held;
  for (const draw of draws) {
    const overdueAt = draw.createdAt.getTime() + limits.undecidedDrawMs;
    if (!draw.counted && overdueAt > now) {
      return { trial, moreAt: overdueAt };
    }
    trial = withNextInOrder(trial, draw, now);
  }
  return { trial, moreAt: draws.length === BATCH ? now : now + limits.undecidedDrawMs };
}

function lookAgain(tx: Tx, canary: Release, trial: Trial, looksAt: number): Trial {
  scheduleLook(tx, canary, looksAt);
  return { ...trial, looksAt };
}

async function actOn(tx: Tx, canary: Release, trial: Trial): Promise<void> {
  const stored = await storeTrial(tx, canary, trial);
  if (isWorse(trial.bets)) {
    await withdrawCanary(tx, stored, explain(verdictOf(trial, null)));
    await tx.release.update({ where: { id: canary.id }, data: { alertedAt: new Date() } });
  } else if (trial.provedAt !== null) {
    if (trialOf(canary).provedAt === null) {
      recordAct(tx, stored, "promotion_advised", { reason: explain(verdictOf(trial, null)) });
    }
    await promoteIfDue(tx, stored);
  }
}

export async function onDrawSettled({ drawId }: { drawId: string }): Promise<void> {
  const agentId = await transact(async (tx) => {
    const draw = await tx.draw.findFirst({ where: { id: drawId, counted: false } });
    const canary = draw && (await liveCanary(tx, draw.releaseId));
    if (!draw?.outcome || !canary || draw.id <= trialOf(canary).after) {
      return null;
    }
    await tx.draw.update({ where: { id: drawId }, data: { counted: true } });
    const counted = withOutcome(trialOf(canary), { ...draw, outcome: draw.outcome }, await effortOf(tx, draw));
    const { trial, moreAt } = await takeInOrder(tx, canary, counted);
    await actOn(tx, canary, moreAt < trial.looksAt ? lookAgain(tx, canary, trial, moreAt) : trial);
    return canary.agentId;
  });
  if (agentId) {
    // Counting appends no event, and open pages must still hear of it.
    broadcast({ kind: "appended", stream: agentStream(agentId), types: [] });
  }
}

export function onDrawsOverdue({ releaseId, at }: { releaseId: string; at: number }): Promise<void> {
  return transact(async (tx) => {
    const canary = await liveCanary(tx, releaseId);
    if (canary && trialOf(canary).looksAt === at) {
      const { trial, moreAt } = await takeInOrder(tx, canary, trialOf(canary));
      await actOn(tx, canary, lookAgain(tx, canary, trial, moreAt));
    }
  });
}
