import { loadRevision } from "@/lib/agents/revisions";
import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Reader } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import { queueRun } from "@/lib/runs/queue-run";
import type { RegressionCheck, Release, Run } from "@/prisma/generated/client";

const OPEN_RELEASES = 10;

export async function loadCheck(reader: Reader, id: string): Promise<RegressionCheck> {
  return found(await reader.regressionCheck.findUnique({ where: { id } }), "regression check", id);
}

export function refuseStale(check: RegressionCheck, version: number | undefined): void {
  if (version !== undefined && version !== check.version) {
    const who = check.status === "pending" ? "" : ` ${check.decidedBy} has ${check.status} it.`;
    throw new ReinsError(
      "conflict",
      `version: This check has been decided or edited since you read it.${who} Read it again.`,
    );
  }
}

/** The newest of those that are still on their way to stable. */
export function openReleases(reader: Reader, agentId: string): Promise<Release[]> {
  return reader.release.findMany({
    where: { agentId, stage: { in: ["snapshot", "simulated", "candidate", "canary"] } },
    orderBy: { id: "desc" },
    take: OPEN_RELEASES,
  });
}

export async function queueReplay(tx: Tx, check: RegressionCheck, hash: string, startedById: string): Promise<Run> {
  const { role, input, projectId, baseCommit, expectation } = check;
  const id = newId("replay");
  const revision = await loadRevision(tx, check.agentId, hash);
  const task = { role, input, projectId, baseCommit };
  const run = await queueRun(tx, { ...task, revision, simulation: true, startedById, replayId: id });
  await tx.replay.create({
    data: { id, checkId: check.id, revision: hash, sourceRunId: check.runId, runId: run.id, expectation },
  });
  return run;
}
