import type { Reader } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import type { Release, Replay, ReplayVerdict } from "@/prisma/generated/client";
import { isSource } from "../replays/replay";
import { loadCheck, openReleases, queueReplay } from "./check";
import type { RegressionStanding } from "./schema";

type Gated = Pick<Release, "agentId" | "revision">;

export type HeldCheck = { id: string; title: string; replay: Replay | null };

/** The agent's accepted checks, each with its newest replay on the release's revision. */
export async function acceptedChecks(reader: Reader, { agentId, revision }: Gated): Promise<HeldCheck[]> {
  const checks = await reader.regressionCheck.findMany({
    where: { agentId, status: "accepted" },
    orderBy: { id: "asc" },
    // One of the two may be the failing run itself.
    select: { id: true, title: true, replays: { where: { revision }, orderBy: { id: "desc" }, take: 2 } },
  });
  return checks.map(({ replays, ...check }) => ({ ...check, replay: replays.find((one) => !isSource(one)) ?? null }));
}

export function standingOf(checks: HeldCheck[]): RegressionStanding {
  const passing = checks.filter(({ replay }) => replay?.verdict === "pass").length;
  const failing = checks.filter(({ replay }) => replay?.verdict === "fail").length;
  return { total: checks.length, passing, failing, pending: checks.length - passing - failing };
}

export async function regressionStanding(reader: Reader, release: Gated): Promise<RegressionStanding> {
  return standingOf(await acceptedChecks(reader, release));
}

/** Replays each accepted check that has no replay on this revision, or whose last one came to a verdict in `again`. */
export async function replayChecks(tx: Tx, release: Gated, startedById: string, again: ReplayVerdict[]): Promise<void> {
  for (const { id, replay } of await acceptedChecks(tx, release)) {
    if (replay === null || again.some((verdict) => verdict === replay.verdict)) {
      await queueReplay(tx, await loadCheck(tx, id), release.revision, startedById);
    }
  }
}

/** A frozen agent runs nothing, so its checks stay pending until the freeze is lifted. */
export async function replayAcceptedChecks(tx: Tx, release: Gated, startedById: string): Promise<void> {
  if ((await tx.agent.count({ where: { id: release.agentId, frozen: false } })) > 0) {
    await replayChecks(tx, release, startedById, ["unknown"]);
  }
}

/** A snapshot that nobody has run costs nothing yet. Its simulation replays the checks. */
export async function replayForOpenReleases(tx: Tx, agentId: string, startedById: string): Promise<void> {
  for (const release of await openReleases(tx, agentId)) {
    if (release.stage !== "snapshot" || (await tx.run.count({ where: { releaseId: release.id } })) > 0) {
      await replayAcceptedChecks(tx, release, startedById);
    }
  }
}
