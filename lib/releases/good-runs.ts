import { limits } from "@/lib/base/limits";
import type { Reader } from "@/lib/platform/db/connection";
import type { Release } from "@/prisma/generated/client";
import { ownRuns } from "./release-runs";

async function unverifiedAmong(reader: Reader, runIds: string[]): Promise<string[]> {
  const where = { runId: { in: runIds }, verification: "unverified" } as const;
  return (await reader.proof.findMany({ where, select: { runId: true } })).map(({ runId }) => runId);
}

async function acceptedRunIds(reader: Reader, release: Release): Promise<string[]> {
  return (await reader.acceptedRun.findMany({ where: { releaseId: release.id } })).map(({ runId }) => runId);
}

/** Whether a candidate run is verified, or a person has accepted one. */
export async function hasGoodCandidateRun(reader: Reader, release: Release): Promise<boolean> {
  const runs = await reader.run.findMany({ where: { ...ownRuns(release), simulation: false }, select: { id: true } });
  const verified = await reader.proof.count({
    where: { runId: { in: runs.map(({ id }) => id) }, verification: "verified" },
  });
  return verified > 0 || (await acceptedRunIds(reader, release)).length > 0;
}

/** The real runs of a release's revision that are verified or accepted, each counted once, whoever started them. */
export async function countGoodRuns(reader: Reader, release: Release): Promise<number> {
  const { agentId, revision } = release;
  const tally = await reader.tally.findUnique({ where: { agentId_revision: { agentId, revision } } });
  const accepted = await unverifiedAmong(reader, await acceptedRunIds(reader, release));
  return (tally?.verified ?? 0) + accepted.length + (await countApprovedRuns(reader, release));
}

/** Recent runs that no check could verify, and whose proposal a review approved. */
async function countApprovedRuns(reader: Reader, { agentId, revision }: Release): Promise<number> {
  const runs = await reader.run.findMany({
    where: { agentId, revision, role: "worker", status: "succeeded", unitId: { not: null } },
    orderBy: { id: "desc" },
    take: limits.pageSize,
    select: { id: true, unitId: true },
  });
  const unverified = await unverifiedAmong(
    reader,
    runs.map(({ id }) => id),
  );
  const units = await reader.unit.findMany({
    where: { id: { in: runs.flatMap(({ unitId }) => unitId ?? []) }, runId: { in: unverified } },
    select: { id: true },
  });
  const approved = await reader.proposal.groupBy({
    by: ["unitId"],
    where: { unitId: { in: units.map(({ id }) => id) }, status: { in: ["approved", "applied"] } },
  });
  return approved.length;
}
