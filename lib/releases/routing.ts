import type { Tx } from "@/lib/platform/db/transact";
import type { Release } from "@/prisma/generated/client";
import { beginTrial } from "./canary/begin-trial";
import { recordAct } from "./history";
import { releaseOn } from "./release";

export async function routeToCanary(tx: Tx, { id, agentId, revision }: Release, percent: number): Promise<void> {
  const data = { canaryId: id, canaryRevision: revision, canaryPercent: percent };
  await tx.agent.update({ where: { id: agentId }, data });
}

export async function closeCanary(tx: Tx, agentId: string): Promise<void> {
  const data = { canaryId: null, canaryRevision: null, canaryPercent: null };
  await tx.agent.update({ where: { id: agentId }, data });
}

/** A canary that stays is compared with another stable from here on, so what it has shown so far no longer counts. */
export async function routeToStable(tx: Tx, { id, agentId, revision }: Release): Promise<void> {
  await tx.release.updateMany({ where: { agentId, revision, id: { not: id } }, data: { stage: "retired" } });
  await tx.agent.update({ where: { id: agentId }, data: { stableRevision: revision } });
  const canary = await releaseOn(tx, agentId, "canary");
  if (canary) {
    await beginTrial(tx, canary);
    recordAct(tx, canary, "evidence_restarted");
  } else {
    await closeCanary(tx, agentId);
  }
}
