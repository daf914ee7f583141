import { fromJson } from "@/lib/platform/db/stored";
import type { Delivery, Webhook } from "@/prisma/generated/client";
import { type DeliveryView, eventTypes, type WebhookView } from "./schema";

export function showWebhook({ id, url, events, allowPrivateHost, createdAt }: Webhook): WebhookView {
  return {
    id,
    url,
    events: fromJson(eventTypes, events ?? "null"),
    allow_private_host: allowPrivateHost,
    created_at: createdAt.toISOString(),
  };
}

export function showDelivery(delivery: Omit<Delivery, "body">): DeliveryView {
  const { id, type, status, attempts, result } = delivery;
  return {
    ...{ id, type, status, attempts, result },
    webhook_id: delivery.webhookId,
    message_id: delivery.messageId,
    next_attempt_at: delivery.nextAt?.toISOString() ?? null,
    created_at: delivery.createdAt.toISOString(),
  };
}
