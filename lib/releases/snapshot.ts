import type { Actor } from "@/lib/access/actor";
import { loadServing } from "@/lib/agents/routing";
import { ReinsError } from "@/lib/base/errors";
import { hunksBetween } from "@/lib/base/hunks-between";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import type { Release } from "@/prisma/generated/client";
import { recordAct } from "./history";
import { releaseOn } from "./release";
import type { ReleaseDiff } from "./schema";
import { releaseName } from "./states";

/** A revision has one release at a time, so a second snapshot of it answers the first. */
export function takeSnapshot(actor: Actor, agentId: string): Promise<Release> {
  return transact(async (tx) => {
    const { revision } = await loadServing(tx, agentId);
    const same = await tx.release.findFirst({ where: { agentId, revision, stage: { not: "retired" } } });
    if (same?.stage === "rolled_back") {
      throw new ReinsError(
        "conflict",
        `The saved definition was rolled back as ${releaseName(same)}. Change it, and then take the snapshot.`,
      );
    }
    if (same) {
      return same;
    }
    // A fork's variant falls with the revision that it varied. Saved as the definition, it stands on its own.
    await tx.agentRevision.updateMany({ where: { agentId, hash: revision }, data: { rolledBack: false } });
    const latest = await tx.release.findFirst({ where: { agentId }, orderBy: { number: "desc" } });
    const number = (latest?.number ?? 0) + 1;
    const release = await tx.release.create({
      data: { id: newId("release"), agentId, number, revision, stage: "snapshot" },
    });
    recordAct(tx, release, "snapshot", { by: actor });
    return release;
  });
}

async function yamlOf({ agentId, revision: hash }: Release): Promise<string> {
  const where = { agentId_hash: { agentId, hash } };
  return (await db().agentRevision.findUniqueOrThrow({ where, select: { yaml: true } })).yaml;
}

export async function diffAgainstStable(release: Release, context: number): Promise<ReleaseDiff> {
  const stable = release.stage === "stable" ? null : await releaseOn(db(), release.agentId, "stable");
  const yaml = await yamlOf(release);
  const patch = hunksBetween(stable ? await yamlOf(stable) : "", yaml, context);
  return { against: stable && releaseName(stable), patch, yaml };
}
