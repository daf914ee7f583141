import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { Announcement } from "@/lib/platform/events/announce";
import type { Delivery } from "@/prisma/generated/client";
import { scheduleAttempt } from "./deliver";
import { showWebhook } from "./views";

export async function fanOut(announcement: Announcement): Promise<void> {
  const webhooks = (await db().webhook.findMany()).map(showWebhook);
  const ids = webhooks
    .filter(({ events }) => events?.some((type) => type === announcement.type) ?? true)
    .map(({ id }) => id);
  if (ids.length === 0) {
    return;
  }
  await transact(async (tx) => {
    const where = { id: { in: ids }, deliveries: { none: { messageId: announcement.id } } };
    for (const { id } of await tx.webhook.findMany({ where })) {
      await addDelivery(tx, id, announcement);
    }
    const createdAt = { lt: new Date(Date.now() - limits.deliveryKeptMs) };
    await tx.delivery.deleteMany({ where: { createdAt, status: { not: "pending" } } });
  });
}

export async function addDelivery(
  tx: Tx,
  webhookId: string,
  { id, type, at, goalId, unitId, data }: Announcement,
): Promise<Delivery> {
  const body = JSON.stringify({ type, timestamp: at, data: { goal_id: goalId, unit_id: unitId, ...JSON.parse(data) } });
  const delivery = await tx.delivery.create({
    data: { id: newId("delivery"), webhookId, messageId: id, type, body, status: "pending", nextAt: new Date() },
  });
  scheduleAttempt(tx, delivery);
  return delivery;
}
