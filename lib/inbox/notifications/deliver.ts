import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { append, INSTANCE } from "@/lib/platform/events/log";
import { guardedFetch, isRequestFailure } from "@/lib/platform/http/guarded-fetch";
import { enqueue, jobKind } from "@/lib/platform/jobs/enqueue";
import { unseal } from "@/lib/platform/secrets";
import type { Recipient } from "@/prisma/generated/client";
import { readInbox } from "../read-inbox";
import { keyOf } from "./choose";
import { type Message, messageAbout } from "./message";
import { pushPost } from "./push";
import { allowsPrivateHost, needsOf, SLACK } from "./recipients";
import { slackPost } from "./slack";

const attempt = z.object({ recipientId: z.string(), tag: z.string(), keys: z.array(z.string()), failures: z.int() });

export const notifyJob = jobKind("inbox.notify", attempt);

/** The pause after each failure. */
const PAUSES_S = [1, 10, 60, 5 * 60, 30 * 60];
const LONGEST_PAUSE_S = 3600;

/** `retryAfterS` is set on a failure that may pass. */
type Outcome = { error: string | null; gone?: boolean; retryAfterS?: number };

/** It reads the inbox afresh, so nothing is said of what has been decided meanwhile, or is no longer this person's. */
export async function notify(job: z.infer<typeof attempt>, stop: AbortSignal): Promise<void> {
  const recipient = await db().recipient.findUnique({ where: { id: job.recipientId }, include: { user: true } });
  const keys = new Set(job.keys);
  const needs = recipient ? needsOf(recipient.user, await readInbox()).filter((need) => keys.has(keyOf(need))) : [];
  if (!recipient || needs.length === 0) {
    return;
  }
  const { retryAfterS } = await deliver(recipient, messageAbout(needs, Date.now()), job.tag, stop);
  const pauseS = PAUSES_S[job.failures];
  if (retryAfterS !== undefined && pauseS !== undefined) {
    const runAt = new Date(Date.now() + Math.min(Math.max(pauseS, retryAfterS), LONGEST_PAUSE_S) * 1000);
    await transact(async (tx) => enqueue(tx, notifyJob, { ...job, failures: job.failures + 1 }, { runAt }));
  }
}

/** Sends once, and keeps what came of it. */
export async function deliver(to: Recipient, message: Message, tag: string, stop?: AbortSignal): Promise<Outcome> {
  // A failed job is an inbox item, so one that failed here would be followed by another without end.
  const outcome = await send(to, message, tag, stop).catch((error: unknown): Outcome => {
    stop?.throwIfAborted();
    return isRequestFailure(error)
      ? { error: `The request failed: ${error.message}.`, retryAfterS: 0 }
      : { error: messageOf(error) };
  });
  const { error, gone } = outcome;
  if (error !== to.error) {
    const { id } = to;
    await transact(async (tx) => {
      const where = { id, address: to.address };
      await (gone ? tx.recipient.deleteMany({ where }) : tx.recipient.updateMany({ where, data: { error } }));
      const kind = id === SLACK ? "notifications" : "device";
      append(
        tx,
        { stream: INSTANCE },
        { type: "record.changed", data: { kind, id, action: gone ? "removed" : "updated" } },
      );
    });
  }
  return outcome;
}

/** The answer's body is never read, so an endpoint cannot be used to look inside another service. */
async function send({ id, address }: Recipient, message: Message, tag: string, signal?: AbortSignal): Promise<Outcome> {
  const { url, ...request } =
    id === SLACK ? slackPost(unseal(address), message) : await pushPost(unseal(address), message, tag);
  const post = guardedFetch({
    allowPrivateHost: await allowsPrivateHost(db()),
    timeoutMs: limits.notificationRequestMs,
    maxBytes: limits.requestBytes,
  });
  const { ok, status, headers, body } = await post(url, { method: "POST", ...request, signal });
  await body?.cancel();
  if (id !== SLACK && (status === 404 || status === 410)) {
    return { error: "The push service has ended this subscription. Turn notifications on again.", gone: true };
  }
  const mayPass = status === 429 || status >= 500;
  return {
    error: ok ? null : `${new URL(url).host} answered ${status}.`,
    retryAfterS: mayPass ? Number(headers.get("retry-after")) || 0 : undefined,
  };
}
