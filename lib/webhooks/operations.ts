import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { found, ReinsError } from "@/lib/base/errors";
import { byId, newId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db, type Reader } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { seal } from "@/lib/platform/secrets";
import type { Webhook } from "@/prisma/generated/client";
import { scheduleAttempt } from "./deliver";
import { addDelivery } from "./fan-out";
import { deliveryView, newWebhook, webhookEdit, webhookView } from "./schema";
import { newSecret } from "./signing";
import { showDelivery, showWebhook } from "./views";

async function loadWebhook(reader: Reader, id: string): Promise<Webhook> {
  return found(await reader.webhook.findUnique({ where: { id } }), "webhook", id);
}

export const webhookOperations = {
  list: operation("instance.manage", { method: "GET", path: "/webhooks", summary: "List webhooks" })
    .input(pageQuery)
    .output(pageOf(webhookView))
    .handler(async ({ input }) =>
      toPage(await db().webhook.findMany(pageWindow(input, "asc", {})), input, showWebhook),
    ),

  get: operation("instance.manage", { method: "GET", path: "/webhooks/{id}", summary: "Read a webhook" })
    .input(byId)
    .output(webhookView)
    .handler(async ({ input }) => showWebhook(await loadWebhook(db(), input.id))),

  create: operation("instance.manage", {
    method: "POST",
    path: "/webhooks",
    summary: "Send events to a URL",
    successStatus: 201,
  })
    .input(newWebhook)
    .output(webhookView.extend({ secret: z.string().describe("It signs each request, and is shown only here") }))
    .handler(({ input: { id, url, events, allow_private_host }, context }) => {
      const secret = newSecret();
      const data = {
        id,
        url,
        events: events && JSON.stringify(events),
        allowPrivateHost: allow_private_host,
        secret: seal(secret),
      };
      return transact(async (tx) => {
        if ((await tx.webhook.count({ where: { id } })) > 0) {
          throw new ReinsError("conflict", `id: The webhook "${id}" exists already. Choose another id.`);
        }
        recordChange(tx, context.actor, { kind: "webhook", id, action: "created" });
        return { ...showWebhook(await tx.webhook.create({ data })), secret };
      });
    }),

  update: operation("instance.manage", { method: "PATCH", path: "/webhooks/{id}", summary: "Change a webhook" })
    .input(webhookEdit)
    .output(webhookView)
    .handler(({ input: { id, url, events, allow_private_host }, context }) =>
      transact(async (tx) => {
        await loadWebhook(tx, id);
        recordChange(tx, context.actor, { kind: "webhook", id, action: "updated" });
        const data = { url, events: events && JSON.stringify(events), allowPrivateHost: allow_private_host };
        return showWebhook(await tx.webhook.update({ where: { id }, data }));
      }),
    ),

  remove: operation("instance.manage", {
    method: "DELETE",
    path: "/webhooks/{id}",
    summary: "Remove a webhook, with all that it has yet to get",
  })
    .input(byId)
    .output(webhookView)
    .handler(({ input: { id }, context }) =>
      transact(async (tx) => {
        await loadWebhook(tx, id);
        recordChange(tx, context.actor, { kind: "webhook", id, action: "removed" });
        return showWebhook(await tx.webhook.delete({ where: { id } }));
      }),
    ),

  ping: operation("instance.manage", {
    method: "POST",
    path: "/webhooks/{id}/ping",
    summary: "Send a webhook a test event",
    successStatus: 201,
  })
    .input(byId)
    .output(deliveryView)
    .handler(({ input }) =>
      transact(async (tx) => {
        const ping = {
          id: newId("msg"),
          type: "ping",
          at: new Date().toISOString(),
          goalId: null,
          unitId: null,
          data: "{}",
        };
        return showDelivery(await addDelivery(tx, (await loadWebhook(tx, input.id)).id, ping));
      }),
    ),

  deliveries: operation("instance.manage", {
    method: "GET",
    path: "/webhooks/{id}/deliveries",
    summary: "List a webhook's deliveries, newest first",
  })
    .input(pageQuery.extend(byId.shape))
    .output(pageOf(deliveryView))
    .handler(async ({ input }) => {
      const window = pageWindow(input, "desc", { webhookId: (await loadWebhook(db(), input.id)).id });
      return toPage(await db().delivery.findMany({ ...window, omit: { body: true } }), input, showDelivery);
    }),

  redeliver: operation("instance.manage", {
    method: "POST",
    path: "/deliveries/{id}/retry",
    summary: "Send a delivery again, now",
  })
    .input(byId)
    .output(deliveryView)
    .handler(({ input: { id } }) =>
      transact(async (tx) => {
        const data = { status: "pending", attempts: 0, nextAt: new Date(), version: { increment: 1 } } as const;
        const [updated] = await tx.delivery.updateManyAndReturn({ where: { id }, data });
        const delivery = found(updated, "webhook delivery", id);
        scheduleAttempt(tx, delivery);
        return showDelivery(delivery);
      }),
    ),
};
