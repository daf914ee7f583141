import { found } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { RegressionCheck, Release, Replay } from "@/prisma/generated/client";
import { evidenceViewer } from "../replays/replay";
import { expectation } from "../replays/schema";
import { openReleases } from "./check";
import { acceptedChecks, standingOf } from "./gate";
import type { CheckDetail, CheckEvidence, CheckView, ReleaseChecksView } from "./schema";

const SHOWN_REPLAYS = 20;

/** Counts the checks' occurrences in one go, and returns the function that shows each of them. */
export async function checkViewer(checks: RegressionCheck[]): Promise<(check: RegressionCheck) => CheckView> {
  const where = { checkId: { in: checks.map(({ id }) => id) } };
  const counts = await db().occurrence.groupBy({ by: "checkId", where, _count: true });
  return (check) => showCheck(check, counts.find(({ checkId }) => checkId === check.id)?._count ?? 0);
}

function showCheck(check: RegressionCheck, occurrences: number): CheckView {
  const { id, status, version, title, input, cause, reason, scripted } = check;
  return {
    ...{ id, status, version, title, input, cause, reason, scripted },
    agent_id: check.agentId,
    project_id: check.projectId,
    base_commit: check.baseCommit,
    expectation: fromJson(expectation, check.expectation),
    run_id: check.runId,
    proposal_id: check.proposalId,
    occurrences,
    decided_by: check.decidedBy,
    created_at: check.createdAt.toISOString(),
  };
}

export async function readCheck(id: string): Promise<CheckDetail> {
  const check = found(await db().regressionCheck.findUnique({ where: { id } }), "regression check", id);
  const { agentId, runId } = check;
  const failing = await db().replay.findFirst({ where: { checkId: id, runId } });
  const replays = await db().replay.findMany({
    where: { checkId: id, runId: { not: runId } },
    orderBy: { id: "desc" },
    take: SHOWN_REPLAYS,
  });
  const all = failing ? [failing, ...replays] : replays;
  const releases = await db().release.findMany({
    where: { agentId, revision: { in: all.map(({ revision }) => revision) } },
    orderBy: { id: "desc" },
    select: { id: true, number: true, revision: true },
  });
  const view = await evidenceViewer(all);
  const show = (replay: Replay): CheckEvidence => ({
    ...view(replay),
    release: releases.find(({ revision }) => revision === replay.revision) ?? null,
  });
  return {
    ...(await checkViewer([check]))(check),
    failing: failing && show(failing),
    replays: replays.map(show),
    open_releases: await openReleases(db(), agentId),
  };
}

export async function readReleaseChecks(release: Release): Promise<ReleaseChecksView> {
  const checks = await acceptedChecks(db(), release);
  const view = await evidenceViewer(checks.flatMap(({ replay }) => replay ?? []));
  return {
    ...standingOf(checks),
    checks: checks.map(({ replay, ...check }) => ({ ...check, replay: replay && view(replay) })),
  };
}
