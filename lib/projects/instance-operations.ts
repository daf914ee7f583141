import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import { loadInstanceSettings, storeInstanceSettings } from "./instance-settings";
import { applyChanges, changesTo, instanceSettings } from "./settings";

const instanceView = z.object({
  settings: instanceSettings,
  sandbox: z.discriminatedUnion("available", [
    z.object({ available: z.literal(true) }),
    z.object({ available: z.literal(false), reason: z.string(), remedy: z.string() }),
  ]),
});

async function showInstance(): Promise<z.infer<typeof instanceView>> {
  return { settings: await loadInstanceSettings(db()), sandbox: await sandboxStatus() };
}

export const instanceOperations = {
  get: operation("read", { method: "GET", path: "/instance", summary: "Read the instance's settings and sandbox" })
    .output(instanceView)
    .handler(showInstance),

  update: operation("instance.manage", {
    method: "PATCH",
    path: "/instance",
    summary: "Change the instance's defaults and spend caps",
  })
    .input(closedObject({ settings: changesTo(instanceSettings) }))
    .output(instanceView)
    .handler(async ({ input, context }) => {
      await transact(async (tx) => {
        await storeInstanceSettings(tx, applyChanges(instanceSettings, await loadInstanceSettings(tx), input.settings));
        recordChange(tx, context.actor, { kind: "settings", id: "instance", action: "updated" });
      });
      return showInstance();
    }),
};
