import { z } from "zod";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import type { Recipient } from "@/prisma/generated/client";
import { readInbox } from "../read-inbox";
import { type Choice, choose } from "./choose";
import { notifyJob } from "./deliver";
import { needsOf } from "./recipients";

/** `dueAt` is when news that is held back can be sent, and infinite if there is none. */
export type Swept = { anyone: boolean; dueAt: number };

const keyList = z.array(z.string());

/** Queues a message for each recipient that the inbox has news for. */
export async function sweep(now: number): Promise<Swept> {
  // Before the inbox, so that a sweep with an older view of it than another's fails the version fence.
  const recipients = await db().recipient.findMany({ include: { user: true } });
  const needs = recipients.length > 0 ? await readInbox() : [];
  let dueAt = Number.POSITIVE_INFINITY;
  for (const recipient of recipients) {
    const quietUntil = recipient.quietUntil?.getTime() ?? 0;
    const told = fromJson(keyList, recipient.told);
    const choice = choose(needsOf(recipient.user, needs), told, now < quietUntil);
    if (choice.countdowns.length + choice.others.length > 0 || choice.told.length !== told.length) {
      await tell(recipient, choice, now);
    }
    dueAt = choice.holding ? Math.min(dueAt, quietUntil) : dueAt;
  }
  return { anyone: recipients.length > 0, dueAt };
}

/** An item is marked as told in the transaction that queues its message, so it is queued exactly once. */
function tell({ id, version }: Recipient, { told, countdowns, others }: Choice, now: number): Promise<void> {
  return transact(async (tx) => {
    const quietUntil = others.length > 0 ? new Date(now + limits.notificationGapMs) : undefined;
    const { count } = await tx.recipient.updateMany({
      where: { id, version },
      data: { told: JSON.stringify(told), quietUntil, version: version + 1 },
    });
    for (const keys of [countdowns, others].filter((batch) => count > 0 && batch.length > 0)) {
      enqueue(tx, notifyJob, { recipientId: id, tag: newId("msg"), keys, failures: 0 });
    }
  });
}
