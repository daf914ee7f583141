import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { ReinsError } from "@/lib/base/errors";
import { byId, newId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import type { Recipient } from "@/prisma/generated/client";
import { checkReach } from "../phone/check-reach";
import { reachView } from "../phone/schema";
import { deliver } from "./deliver";
import { TEST_MESSAGE } from "./message";
import { vapidKeys } from "./push";
import { addDevice, allowsPrivateHost, editSettings, loadDevice, removeDevice, SLACK } from "./recipients";
import {
  type DeviceView,
  deviceView,
  newDevice,
  type SettingsView,
  settingsEdit,
  settingsView,
  testResult,
} from "./schema";

function showDevice({ id, name, fingerprint, error, createdAt }: Recipient): DeviceView {
  return { id, name, fingerprint, error, created_at: createdAt.toISOString() };
}

async function showSettings(): Promise<SettingsView> {
  const slack = await db().recipient.findUnique({ where: { id: SLACK } });
  return {
    slack: slack && { host: slack.name, error: slack.error },
    allow_private_host: await allowsPrivateHost(db()),
  };
}

export const deviceOperations = {
  list: operation("account.own", { method: "GET", path: "/devices", summary: "List the devices that notify you" })
    .input(pageQuery)
    .output(pageOf(deviceView))
    .handler(async ({ input, context }) =>
      toPage(await db().recipient.findMany(pageWindow(input, "asc", { userId: context.actor.id })), input, showDevice),
    ),

  get: operation("account.own", { method: "GET", path: "/devices/{id}", summary: "Read one of your devices" })
    .input(byId)
    .output(deviceView)
    .handler(async ({ input, context }) => showDevice(await loadDevice(db(), context.actor, input.id))),

  create: operation("account.own", {
    method: "POST",
    path: "/devices",
    summary: "Be notified through a browser's push subscription",
    successStatus: 201,
  })
    .input(newDevice)
    .output(deviceView)
    .handler(async ({ input, context }) => showDevice(await addDevice(context.actor, input))),

  remove: operation("account.own", { method: "DELETE", path: "/devices/{id}", summary: "Stop notifying a device" })
    .input(byId)
    .output(deviceView)
    .handler(async ({ input, context }) => showDevice(await removeDevice(context.actor, input.id))),

  test: operation("account.own", { method: "POST", path: "/devices/{id}/test", summary: "Send a device a test" })
    .input(byId)
    .output(testResult)
    .handler(async ({ input, context }) =>
      deliver(await loadDevice(db(), context.actor, input.id), TEST_MESSAGE, newId("msg")),
    ),
};

export const notificationOperations = {
  pushKey: operation("account.own", {
    method: "GET",
    path: "/notifications/push-key",
    summary: "Read the key that a browser subscribes with",
  })
    .output(z.object({ public_key: z.string().describe("VAPID, as base64url") }))
    .handler(async () => ({ public_key: (await vapidKeys()).publicKey })),

  get: operation("instance.manage", {
    method: "GET",
    path: "/notifications",
    summary: "Read the instance's notification settings",
  })
    .output(settingsView)
    .handler(showSettings),

  update: operation("instance.manage", {
    method: "PATCH",
    path: "/notifications",
    summary: "Set up Slack, or allow private addresses",
  })
    .input(settingsEdit)
    .output(settingsView)
    .handler(({ input, context }) => editSettings(context.actor, input).then(showSettings)),

  testSlack: operation("instance.manage", {
    method: "POST",
    path: "/notifications/test-slack",
    summary: "Send Slack a test",
  })
    .output(testResult)
    .handler(async () => {
      const slack = await db().recipient.findUnique({ where: { id: SLACK } });
      if (!slack) {
        throw new ReinsError("conflict", "Slack is not set up. Give slack_url first.");
      }
      return deliver(slack, TEST_MESSAGE, newId("msg"));
    }),

  reach: operation("read", {
    method: "GET",
    path: "/notifications/reach",
    summary: "Check that REINS_PUBLIC_URL leads to this instance over HTTPS",
  })
    .output(reachView)
    .handler(() => checkReach(config().publicUrl)),
};
