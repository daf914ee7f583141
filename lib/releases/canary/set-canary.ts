import type { Actor } from "@/lib/access/actor";
import { loadServing } from "@/lib/agents/routing";
import { ReinsError } from "@/lib/base/errors";
import { defaults } from "@/lib/base/limits";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { Release } from "@/prisma/generated/client";
import { canaryGate, passGate } from "../gates";
import { recordAct } from "../history";
import { promoteIfDue } from "../promote";
import { replayAcceptedChecks } from "../regressions/gate";
import { loadRelease, moveRelease, refuseEnded, releaseOn } from "../release";
import { routeToCanary } from "../routing";
import type { CanaryRequest } from "../schema";
import { releaseName } from "../states";
import { beginTrial } from "./begin-trial";

/** Starts a canary, or adjusts one that is live. Each draw keeps its own share, so a new one spoils no evidence. */
export function setCanary(actor: Actor, given: CanaryRequest): Promise<Release> {
  return transact(async (tx) => {
    const release = await loadRelease(tx, given.id);
    const { canaryPercent } = await loadServing(tx, release.agentId);
    const { traffic_percent: percent, auto_promote: autoPromote = release.autoPromote } = given;
    if (release.stage !== "canary") {
      await startCanary(tx, actor, release, given);
    } else if (percent !== undefined && percent !== canaryPercent) {
      await routeToCanary(tx, release, percent);
      recordAct(tx, release, "share_changed", { by: actor, percent });
    }
    const canary = await tx.release.update({ where: { id: release.id }, data: { autoPromote } });
    if (autoPromote !== release.autoPromote) {
      recordAct(tx, canary, autoPromote ? "auto_promote_on" : "auto_promote_off", { by: actor });
    }
    return promoteIfDue(tx, canary);
  });
}

async function startCanary(tx: Tx, actor: Actor, release: Release, given: CanaryRequest): Promise<void> {
  await refuseNoRoom(tx, release);
  const judgement = passGate(release, await canaryGate(tx, release), given.override_reason);
  const percent = given.traffic_percent ?? defaults.canaryPercent;
  const canary = await beginTrial(tx, await moveRelease(tx, release, "canary"));
  await routeToCanary(tx, canary, percent);
  // A release that skipped its simulation has yet to meet the checks that its promotion needs.
  await replayAcceptedChecks(tx, canary, actor.id);
  const action = judgement ? "canary_started_by_judgement" : "canary_started";
  recordAct(tx, canary, action, { by: actor, percent, reason: judgement });
}

async function refuseNoRoom(tx: Tx, release: Release): Promise<void> {
  refuseEnded(release);
  const name = releaseName(release);
  if (release.stage === "stable") {
    throw new ReinsError("conflict", `${name} is stable already. Change the definition, and take a new snapshot.`);
  }
  if (!(await releaseOn(tx, release.agentId, "stable"))) {
    throw new ReinsError("conflict", `There is no stable release to compare ${name} with. Promote it instead.`);
  }
  const other = await releaseOn(tx, release.agentId, "canary");
  if (other) {
    throw new ReinsError("conflict", `${releaseName(other)} is the canary. Promote it or roll it back first.`);
  }
}
