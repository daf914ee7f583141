import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { notices } from "@/lib/platform/events/follow";
import { INSTANCE } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { sha256 } from "@/lib/platform/secrets";
import { inTurn } from "@/lib/platform/turns";
import type { Preview } from "@/prisma/generated/client";
import { type ChangeWithSteps, loadChange, moveChange, refuseIfHeld, whoActedOn } from "./change";
import { carryOutJob } from "./jobs";
import { lookToWrite } from "./preview-change";
import { plan } from "./schema";

/** Long enough for a usual write to be in the answer. A slower one goes on, and the answer says `running`. */
const ANSWER_MS = 5000;

type Unspent = { change: ChangeWithSteps; preview: Preview };

/** A token is spent once. Sending it again only waits for what it began. */
export async function executeChange(actor: Actor, id: string, token: string): Promise<void> {
  await inTurn(`execute:${id}`, () => confirm(actor, id, sha256(token)));
  for await (const _ of notices(({ stream }) => stream === INSTANCE, AbortSignal.timeout(ANSWER_MS))) {
    if ((await loadChange(db(), id)).status !== "running") {
      return;
    }
  }
}

async function confirm(actor: Actor, id: string, hash: string): Promise<void> {
  const unspent = await loadUnspent(db(), id, hash);
  if (!unspent) {
    return;
  }
  const writes = unspent.preview.action !== "reconcile";
  if (writes) {
    await requireAsShown(unspent);
  }
  await transact(async (tx) => {
    const change = (await loadUnspent(tx, id, hash))?.change;
    if (!change) {
      return;
    }
    if (writes) {
      await refuseIfHeld(tx, change);
    }
    const expiresAt = new Date(Date.now() + limits.previewMs);
    await moveChange(tx, change, "running", { by: actor });
    await tx.preview.update({ where: { hash }, data: { confirmedBy: actor.name, expiresAt } });
    enqueue(tx, carryOutJob, { hash }, { queue: id });
  });
}

function stale(cause: string, who = ""): ReinsError {
  return new ReinsError("conflict", `token: ${cause}, so nothing was written.${who} Preview the change again.`);
}

async function loadUnspent(reader: Reader, id: string, hash: string): Promise<Unspent | null> {
  // In this order, a token that is spent between the two reads is not taken for a stale one.
  const change = await loadChange(reader, id);
  const preview = await reader.preview.findFirst({ where: { hash, changeId: id } });
  if (preview && preview.confirmedBy !== null) {
    return null;
  }
  if (!preview || preview.expiresAt <= new Date()) {
    throw stale("It has expired, or was not issued for this change");
  }
  if (preview.changeVersion !== change.version) {
    throw stale("Someone has acted on the change since this preview", await whoActedOn(reader, change));
  }
  return { change, preview };
}

async function requireAsShown({ change, preview }: Unspent): Promise<void> {
  const shown = fromJson(plan, preview.plan);
  const now = await lookToWrite(change, preview.action);
  const edited = now.readings.find((_, index) => now.plan[index]?.etag !== shown[index]?.etag);
  if (edited) {
    throw stale(`Resource "${edited.resource_id}" has been edited since this preview`);
  }
}
