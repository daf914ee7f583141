import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId } from "@/lib/base/ids";
import { promptText } from "@/lib/base/text";
import { freezeAgent, unfreezeAgent } from "./freeze";
import { impact, impactOf } from "./impact";

const freezing = closedObject({ ...byId.shape, reason: promptText.optional() });
const standing = z.object({ id: z.string(), frozen: z.boolean() });

export const freezeControls = {
  freezeImpact: operation("read", {
    method: "GET",
    path: "/agents/{id}/freeze",
    summary: "List whose work a freeze would stop",
  })
    .input(byId)
    .output(impact)
    .handler(({ input }) => impactOf(input.id)),

  freeze: operation("agents.freeze_own", {
    method: "POST",
    path: "/agents/{id}/freeze",
    summary: "Stop an agent and hold what no person approved, as its owner or a release manager",
  })
    .input(freezing)
    .output(standing)
    .handler(async ({ input, context }) => {
      await freezeAgent(context.actor, input);
      return { id: input.id, frozen: true };
    }),

  unfreeze: operation("releases.manage", {
    method: "POST",
    path: "/agents/{id}/unfreeze",
    summary: "Let a frozen agent's work go on",
  })
    .input(freezing)
    .output(standing)
    .handler(async ({ input, context }) => {
      await unfreezeAgent(context.actor, input);
      return { id: input.id, frozen: false };
    }),
};
