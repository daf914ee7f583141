import { limits } from "@/lib/base/limits";
import type { Tx } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import type { Release } from "@/prisma/generated/client";
import { canaryQueue, drawsOverdueJob } from "../jobs";
import { newTrial, type Trial } from "./trial";

export function storeTrial(tx: Tx, { id }: Release, trial: Trial): Promise<Release> {
  return tx.release.update({ where: { id }, data: { trial: JSON.stringify(trial) } });
}

export function scheduleLook(tx: Tx, { id, agentId }: Release, at: number): void {
  enqueue(tx, drawsOverdueJob, { releaseId: id, at }, { runAt: new Date(at), queue: canaryQueue(agentId) });
}

export async function beginTrial(tx: Tx, release: Release): Promise<Release> {
  const last = await tx.draw.findFirst({ where: { releaseId: release.id }, orderBy: { id: "desc" } });
  const trial = newTrial(last?.id ?? "", Date.now() + limits.undecidedDrawMs);
  scheduleLook(tx, release, trial.looksAt);
  return storeTrial(tx, release, trial);
}
