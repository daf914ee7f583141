import { z } from "zod";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { guardedFetch, isRequestFailure } from "@/lib/platform/http/guarded-fetch";
import { enqueue, jobKind } from "@/lib/platform/jobs/enqueue";
import { canUnseal, unseal } from "@/lib/platform/secrets";
import type { Delivery, Webhook } from "@/prisma/generated/client";
import { signedHeaders } from "./signing";

const attempt = z.object({ deliveryId: z.string(), version: z.int() });

/** Good only while the delivery is at `version`. */
export const deliverJob = jobKind("webhook.deliver", attempt);

/** The pause after each failure. Together they outlast a receiver that is down overnight. */
const PAUSES_S = [1, 10, 60, 5 * 60, 30 * 60, 2 * 3600, 10 * 3600];

/** Each webhook has a queue of its own, so a receiver that hangs cannot take the slots of the others. */
export function scheduleAttempt(tx: Tx, { id, webhookId, version, nextAt }: Delivery): void {
  if (nextAt) {
    enqueue(tx, deliverJob, { deliveryId: id, version }, { runAt: nextAt, queue: `webhook:${webhookId}` });
  }
}

export async function deliver({ deliveryId, version }: z.infer<typeof attempt>, stop: AbortSignal): Promise<void> {
  const where = { id: deliveryId, version };
  const delivery = await db().delivery.findUnique({ where, include: { webhook: true } });
  if (!delivery) {
    return;
  }
  const { ok, result } = await send(delivery.webhook, delivery, stop);
  const pauseS = ok ? undefined : PAUSES_S[delivery.attempts];
  const ending = ok ? "delivered" : "failed";
  await transact(async (tx) => {
    const [tried] = await tx.delivery.updateManyAndReturn({
      where,
      data: {
        result,
        status: pauseS === undefined ? ending : "pending",
        nextAt: pauseS === undefined ? null : new Date(Date.now() + pauseS * 1000),
        attempts: delivery.attempts + 1,
        version: version + 1,
      },
    });
    if (tried) {
      scheduleAttempt(tx, tried);
    }
  });
}

/** The answer's body is never read, so a webhook cannot be used to look inside another service. */
async function send(
  { url, secret, allowPrivateHost }: Webhook,
  { messageId, body }: Delivery,
  signal: AbortSignal,
): Promise<{ ok: boolean; result: string }> {
  if (!canUnseal(secret)) {
    const result = "Its secret no longer matches keys/master.key. Restore that file, or replace the webhook.";
    return { ok: false, result };
  }
  const post = guardedFetch({ allowPrivateHost, timeoutMs: limits.webhookRequestMs, maxBytes: limits.requestBytes });
  const headers = { "content-type": "application/json", ...signedHeaders(unseal(secret), messageId, body) };
  try {
    const response = await post(url, { method: "POST", headers, body, signal });
    await response.body?.cancel();
    return { ok: response.ok, result: `It answered ${response.status}.` };
  } catch (error) {
    if (!isRequestFailure(error)) {
      throw error;
    }
    return { ok: false, result: `The request failed: ${error.message}.` };
  }
}
