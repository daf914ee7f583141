import type { Actor } from "@/lib/access/actor";
import { loadServing } from "@/lib/agents/routing";
import { ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { Release } from "@/prisma/generated/client";
import { recordAct } from "./history";
import { loadRelease, moveRelease, releaseOn } from "./release";
import { closeCanary, routeToStable } from "./routing";
import type { Channel, RollbackRequest } from "./schema";
import { releaseName } from "./states";
import { whoActedOn } from "./who-acted";

type Rollback = { from: Release; to: Release };

async function leavingRelease(reader: Reader, agentId: string, channel: Channel, who = ""): Promise<Release> {
  await loadServing(reader, agentId);
  const release = await releaseOn(reader, agentId, channel);
  if (!release) {
    throw new ReinsError(
      "conflict",
      `The agent "${agentId}" has no ${channel} release to roll back. Read it again.${who}`,
    );
  }
  return release;
}

/** A canary gives its share back to stable, and stable gives way to the last good release before it. */
async function targetOf(reader: Reader, from: Release): Promise<Release> {
  const { agentId, revision } = from;
  const stage = from.stage === "canary" ? "stable" : "retired";
  const target = await reader.release.findFirst({
    where: { stage, agentId, revision: { not: revision }, promotedAt: { not: null } },
    orderBy: [{ promotedAt: "desc" }, { number: "desc" }],
  });
  if (!target) {
    throw new ReinsError(
      "conflict",
      `There is no earlier release to go back to from ${releaseName(from)}. Freeze the agent, or promote a fix.`,
    );
  }
  return target;
}

export async function planRollback(reader: Reader, agentId: string, channel: Channel): Promise<Rollback> {
  const from = await leavingRelease(reader, agentId, channel);
  return { from, to: await targetOf(reader, from) };
}

function refuseStale(field: string, given: string, actual: Release, role: string, who = ""): void {
  if (given !== actual.id) {
    throw new ReinsError(
      "conflict",
      `${field}: ${role} is now ${releaseName(actual)} (${actual.id}). Read it again.${who}`,
    );
  }
}

export function rollBack(actor: Actor, given: RollbackRequest): Promise<void> {
  return transact(async (tx) => {
    const who = await whoActedOn(tx, given.id, given.from_release_id);
    const from = await leavingRelease(tx, given.id, given.channel, who);
    refuseStale("from_release_id", given.from_release_id, from, `The ${given.channel} release`, who);
    const to = await targetOf(tx, from);
    refuseStale("to_release_id", given.to_release_id ?? to.id, to, "The target");
    if (given.channel === "canary") {
      await withdrawCanary(tx, from, given.reason, actor);
      return;
    }
    await condemn(tx, from, given.reason, actor);
    const restored = await moveRelease(tx, to, "stable");
    recordAct(tx, restored, "restored", { by: actor, percent: 100 });
    await routeToStable(tx, restored);
  });
}

export async function withdrawCanary(tx: Tx, canary: Release, reason: string | undefined, by?: Actor): Promise<void> {
  await condemn(tx, canary, reason, by);
  await closeCanary(tx, canary.agentId);
}

/** It is the revision that is bad, so no other release of it can bring it back. */
async function condemn(tx: Tx, release: Release, reason: string | undefined, by?: Actor): Promise<void> {
  const { agentId, revision } = release;
  await tx.release.updateMany({ where: { agentId, revision }, data: { stage: "rolled_back" } });
  await tx.agentRevision.updateMany({
    where: { agentId, OR: [{ hash: revision }, { variantOf: revision }] },
    data: { rolledBack: true },
  });
  recordAct(tx, { ...release, stage: "rolled_back" }, "rolled_back", { by, percent: 0, reason });
}

export function dismissAlert(actor: Actor, id: string): Promise<Release> {
  return transact(async (tx) => {
    const release = await loadRelease(tx, id);
    if (release.alertedAt !== null) {
      recordAct(tx, release, "alert_dismissed", { by: actor });
    }
    return tx.release.update({ where: { id }, data: { alertedAt: null } });
  });
}
