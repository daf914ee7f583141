import type { Actor } from "@/lib/access/actor";
import { found, ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { loadRun } from "@/lib/runs/single-runs";
import type { RegressionCheck, Run } from "@/prisma/generated/client";
import { retryPromotion } from "../promote";
import { expectation, isEmpty } from "../replays/schema";
import { loadCheck, openReleases, queueReplay, refuseStale } from "./check";
import { replayForOpenReleases } from "./gate";
import type { CheckDecision } from "./schema";
import { checkStates } from "./states";

/** Asked again while a replay on that revision is under way, it answers with that one's run. */
export function runCheck(actor: Actor, id: string, releaseId: string | undefined): Promise<Run> {
  return transact(async (tx) => {
    const check = await loadCheck(tx, id);
    const revision = await revisionToTry(tx, check, releaseId);
    const underWay = await tx.replay.findFirst({
      where: { checkId: id, revision, verdict: null, runId: { not: check.runId } },
    });
    if (underWay?.runId) {
      return loadRun(tx, underWay.runId);
    }
    recordChange(tx, actor, { kind: "regression_check", id, action: "updated" });
    return queueReplay(tx, check, revision, actor.id);
  });
}

async function revisionToTry(tx: Tx, { agentId }: RegressionCheck, releaseId: string | undefined): Promise<string> {
  if (releaseId === undefined) {
    const [newest] = await openReleases(tx, agentId);
    return (newest ?? (await tx.agent.findUniqueOrThrow({ where: { id: agentId } }))).revision;
  }
  const release = found(await tx.release.findUnique({ where: { id: releaseId } }), "release", releaseId);
  if (release.agentId !== agentId) {
    throw new ReinsError(
      "invalid_input",
      `release_id: This is a release of "${release.agentId}". Give one of "${agentId}", whose check this is.`,
    );
  }
  return release.revision;
}

export function decideCheck(actor: Actor, given: CheckDecision, status: "accepted" | "rejected"): Promise<void> {
  const { id, version } = given;
  return transact(async (tx) => {
    const check = await loadCheck(tx, id);
    refuseStale(check, version);
    if (check.status === status) {
      throw new ReinsError("conflict", `${check.decidedBy} has ${status} this check already.`);
    }
    checkStates.check(check.status, status);
    if (status === "accepted") {
      await requireAcceptable(tx, check);
    }
    await tx.regressionCheck.update({
      where: { id },
      data: { status, decidedBy: actor.name, version: { increment: 1 } },
    });
    recordChange(tx, actor, { kind: "regression_check", id, action: "updated" });
    if (status === "accepted") {
      await replayForOpenReleases(tx, check.agentId, actor.id);
    }
    await retryPromotion(tx, check.agentId);
  });
}

async function requireAcceptable(tx: Tx, check: RegressionCheck): Promise<void> {
  const { agentId } = check;
  if (isEmpty(fromJson(expectation, check.expectation))) {
    throw new ReinsError(
      "conflict",
      "expectation: This check has nothing that Reins can judge. Edit it to say what must hold, then accept it.",
    );
  }
  if ((await tx.regressionCheck.count({ where: { agentId, status: "accepted" } })) >= limits.checksPerAgent) {
    throw new ReinsError(
      "conflict",
      `"${agentId}" is at the limit of ${limits.checksPerAgent} accepted checks. Reject one that it no longer needs.`,
    );
  }
}
