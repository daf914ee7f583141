import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, commitId } from "@/lib/base/ids";
import { promptText } from "@/lib/base/text";
import { variation } from "@/lib/goals/experiment";
import { loadGoal } from "@/lib/goals/goal";
import { goalView, unitDetail } from "@/lib/goals/schema";
import { loadUnit } from "@/lib/goals/units";
import { showGoal, showUnit } from "@/lib/goals/views";
import { db } from "@/lib/platform/db/connection";
import { forkUnit } from "./fork-unit";
import { pickWinner } from "./pick-winner";

export const fork = operation("goals.write", {
  method: "POST",
  path: "/units/{id}/fork",
  summary: "Redirect a unit, or try an alternative from its start or one of its steps",
  successStatus: 201,
})
  .input(
    variation
      .extend({
        ...byId.shape,
        from: z
          .string()
          .optional()
          .describe('"start", or the id of a step. Without it, a unit under way is redirected'),
      })
      .meta({ examples: [{ constraint: "CONSTRAINT" }] }),
  )
  .output(unitDetail)
  .handler(async ({ input, context }) => showUnit(await loadUnit(db(), (await forkUnit(context.actor, input)).id)));

export const pick = operation("proposals.decide", {
  method: "POST",
  path: "/goals/{id}/pick-winner",
  summary: "Accept one fork, which then lands, and reject the others",
})
  .input(
    closedObject({
      ...byId.shape,
      unit_id: z.string(),
      commit: commitId.optional().describe("Refuse unless the winner's proposal is at this commit"),
      notes: promptText.optional(),
    }),
  )
  .output(goalView)
  .handler(async ({ input, context }) => {
    await pickWinner(context.actor, input);
    return showGoal(await loadGoal(db(), input.id));
  });
