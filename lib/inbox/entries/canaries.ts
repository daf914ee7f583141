import { db } from "@/lib/platform/db/connection";
import { trialOf } from "@/lib/releases/canary/trial";
import { explain, verdictOf } from "@/lib/releases/canary/verdict";
import { releaseName } from "@/lib/releases/states";
import type { Entry } from "./entry";

/** Advice stays until its canary is promoted or rolled back, and an automatic rollback until it is dismissed. */
export async function canaryEntries(): Promise<Entry[]> {
  const releases = await db().release.findMany({
    where: { OR: [{ stage: "canary" }, { alertedAt: { not: null } }] },
    include: { agent: { select: { sample: true } } },
  });
  return releases.flatMap((release) => {
    const { id, agentId, alertedAt } = release;
    const trial = trialOf(release);
    const since = alertedAt ?? trial.provedAt;
    if (since === null) {
      return [];
    }
    return {
      id,
      kind: "canary",
      title: `Reins ${alertedAt ? "rolled back" : "advises promoting"} ${agentId} ${releaseName(release)}`,
      reason: explain(verdictOf(trial, null)),
      url: `/releases/${agentId}?release=${id}`,
      goal_id: null,
      permission: "releases.manage",
      scripted: release.agent.sample,
      since: new Date(since),
    };
  });
}
