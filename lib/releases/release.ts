import { found, ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import type { Release, ReleaseStage } from "@/prisma/generated/client";
import type { Channel } from "./schema";
import { releaseName, releaseStages } from "./states";

export async function loadRelease(reader: Reader, id: string): Promise<Release> {
  return found(await reader.release.findUnique({ where: { id } }), "release", id);
}

export function releaseOn(reader: Reader, agentId: string, stage: Channel): Promise<Release | null> {
  return reader.release.findFirst({ where: { stage, agentId } });
}

export function moveRelease(
  tx: Tx,
  release: Release,
  stage: ReleaseStage,
  change: Partial<Pick<Release, "judgement" | "promotedAt">> = {},
): Promise<Release> {
  releaseStages.check(release.stage, stage);
  return tx.release.update({ where: { id: release.id }, data: { stage, ...change } });
}

export function refuseEnded(release: Release, who = ""): void {
  const name = releaseName(release);
  if (release.stage === "rolled_back") {
    throw new ReinsError("conflict", `${name} was rolled back. Change the definition, and take a new snapshot.${who}`);
  }
  if (release.stage === "retired") {
    throw new ReinsError("conflict", `${name} is retired. Save its definition again, and take a new snapshot.`);
  }
}
