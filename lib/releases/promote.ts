import type { Actor } from "@/lib/access/actor";
import { loadServing } from "@/lib/agents/routing";
import { ReinsError } from "@/lib/base/errors";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { maskSecrets } from "@/lib/platform/masking";
import type { Release } from "@/prisma/generated/client";
import { passGate, promotionGate } from "./gates";
import { recordAct } from "./history";
import { loadRelease, moveRelease, refuseEnded, releaseOn } from "./release";
import { routeToStable } from "./routing";
import type { PromoteRequest } from "./schema";
import { releaseName } from "./states";
import { whoActedOn } from "./who-acted";

export function promote(actor: Actor, { id, override_reason }: PromoteRequest): Promise<Release> {
  return transact(async (tx) => {
    const release = await loadRelease(tx, id);
    const who = await whoActedOn(tx, release.agentId, id);
    refuseEnded(release, who);
    if (release.stage === "stable") {
      throw new ReinsError("conflict", `${releaseName(release)} is stable already.${who}`);
    }
    const judgement = passGate(release, await promotionGate(tx, release), override_reason);
    return makeStable(tx, release, judgement && maskSecrets(judgement), actor);
  });
}

/** Reins overrides no gate, and promotes nothing while a person has the agent frozen. */
export async function promoteIfDue(tx: Tx, canary: Release): Promise<Release> {
  const wanted = canary.autoPromote && !(await loadServing(tx, canary.agentId)).frozen;
  return wanted && (await promotionGate(tx, canary)).open ? makeStable(tx, canary, null) : canary;
}

/** Follows whatever may lift a hold on an automatic promotion, since no further sample need ever come. */
export async function retryPromotion(tx: Tx, agentId: string): Promise<void> {
  const canary = await releaseOn(tx, agentId, "canary");
  if (canary) {
    await promoteIfDue(tx, canary);
  }
}

async function makeStable(tx: Tx, release: Release, judgement: string | null, by?: Actor): Promise<Release> {
  const replaced = await releaseOn(tx, release.agentId, "stable");
  if (replaced) {
    await moveRelease(tx, replaced, "retired");
  }
  const stable = await moveRelease(tx, release, "stable", { judgement, promotedAt: new Date() });
  recordAct(tx, stable, judgement ? "promoted_by_judgement" : "promoted", { by, percent: 100, reason: judgement });
  await routeToStable(tx, stable);
  return stable;
}
