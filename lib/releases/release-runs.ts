import type { Actor } from "@/lib/access/actor";
import { loadRevision } from "@/lib/agents/revisions";
import { ReinsError } from "@/lib/base/errors";
import { db, type Reader } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { queueRun } from "@/lib/runs/queue-run";
import { baseOf } from "@/lib/runs/single-runs";
import { roleOutsideGoal } from "@/lib/tools/toolset";
import type { Release, Run } from "@/prisma/generated/client";
import { recordAct } from "./history";
import { replayAcceptedChecks } from "./regressions/gate";
import { loadRelease, moveRelease, refuseEnded } from "./release";
import type { NewReleaseRun } from "./schema";
import { releaseName } from "./states";

/** The simulations and candidate runs of a release, without the replays of checks and backtests. */
export function ownRuns(release: Release): { releaseId: string; replayId: null } {
  return { releaseId: release.id, replayId: null };
}

export async function isSimulated(reader: Reader, release: Release): Promise<boolean> {
  return (await reader.run.count({ where: { ...ownRuns(release), simulation: true, status: "succeeded" } })) > 0;
}

export async function startReleaseRun(
  actor: Actor,
  given: NewReleaseRun,
  kind: "simulation" | "candidate_run",
): Promise<Run> {
  refuseEnded(await loadRelease(db(), given.id));
  const baseCommit = await baseOf(given);
  return transact(async (tx) => {
    const release = await loadRelease(tx, given.id);
    refuseEnded(release);
    const revision = await loadRevision(tx, release.agentId, release.revision);
    const run = await queueRun(tx, {
      role: roleOutsideGoal(revision.definition),
      revision,
      input: given.input,
      simulation: kind === "simulation",
      projectId: given.project_id ?? null,
      baseCommit,
      startedById: actor.id,
      releaseId: release.id,
    });
    if (run.simulation) {
      await replayAcceptedChecks(tx, release, actor.id);
    }
    recordAct(tx, await restage(tx, release), `${kind}_started`, { by: actor });
    return run;
  });
}

export function onReleaseRunEnded({ runId }: { runId: string }): Promise<void> {
  return transact(async (tx) => {
    const run = await tx.run.findUnique({ where: { id: runId }, select: { releaseId: true } });
    const release = run?.releaseId ? await tx.release.findUnique({ where: { id: run.releaseId } }) : null;
    if (release) {
      await restage(tx, release);
    }
  });
}

/** The early stages only tell how far a release has come. Gates read the runs themselves. */
async function restage(tx: Tx, release: Release): Promise<Release> {
  if ((release.stage !== "snapshot" && release.stage !== "simulated") || !(await isSimulated(tx, release))) {
    return release;
  }
  const candidateRuns = await tx.run.count({ where: { ...ownRuns(release), simulation: false } });
  const stage = candidateRuns > 0 ? "candidate" : "simulated";
  return stage === release.stage ? release : moveRelease(tx, release, stage);
}

export function acceptRun(actor: Actor, releaseId: string, runId: string): Promise<Release> {
  return transact(async (tx) => {
    const release = await loadRelease(tx, releaseId);
    refuseEnded(release);
    const run = await tx.run.findFirst({ where: { ...ownRuns(release), id: runId, simulation: false } });
    if (!run) {
      throw new ReinsError("invalid_input", `run_id: Give one of the candidate runs of ${releaseName(release)}.`);
    }
    if (run.status !== "succeeded") {
      throw new ReinsError("conflict", `This run's status is ${run.status}. Accept a run that has succeeded.`);
    }
    if ((await tx.acceptedRun.count({ where: { runId } })) === 0) {
      await tx.acceptedRun.create({ data: { runId, releaseId, author: actor.name } });
      recordAct(tx, release, "candidate_run_accepted", { by: actor });
    }
    return release;
  });
}
