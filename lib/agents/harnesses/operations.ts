import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { changeGrant, showGrant } from "./grants";
import { presets } from "./presets";
import { grantChange, grantView, preset } from "./schema";

export const harnessOperations = {
  presets: operation("read", {
    method: "GET",
    path: "/harness-presets",
    summary: "List the presets for outside agents",
  })
    .output(z.object({ items: z.array(preset) }))
    .handler(() => ({ items: presets })),

  grant: operation("read", {
    method: "GET",
    path: "/agents/{id}/grant",
    summary: "Read what an outside agent is granted",
  })
    .input(byId)
    .output(grantView)
    .handler(({ input }) => showGrant(input.id)),

  changeGrant: operation("tools.manage", {
    method: "PATCH",
    path: "/agents/{id}/grant",
    summary: "Grant credentials, hosts and paths to an outside agent",
  })
    .input(grantChange)
    .output(grantView)
    .handler(({ input, context }) => changeGrant(context.actor, input)),
};
