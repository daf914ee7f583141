import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { db } from "@/lib/platform/db/connection";
import { exclusively } from "@/lib/platform/db/exclusively";
import { SAMPLE } from "./cast";
import { loadSample } from "./load-sample";
import { removeSample } from "./remove-sample";
import { readState } from "./state";

const sampleView = z.object({
  loaded: z.boolean(),
  goal_id: z.string().nullable().describe("The goal that started when the sample was loaded"),
});

async function showSample(): Promise<z.infer<typeof sampleView>> {
  const { openingId } = await readState(db());
  return { loaded: openingId !== null, goal_id: openingId };
}

export const sampleOperations = {
  get: operation("read", { method: "GET", path: "/sample", summary: "Say whether the sample is loaded" })
    .output(sampleView)
    .handler(showSample),

  load: operation("instance.manage", {
    method: "POST",
    path: "/sample",
    summary: "Load a small repository, scripted agents and their goals",
    successStatus: 201,
  })
    .output(z.object({ goal_id: z.string() }))
    .handler(async ({ context }) => ({ goal_id: await exclusively(SAMPLE, () => loadSample(context.actor)) })),

  remove: operation("instance.manage", {
    method: "DELETE",
    path: "/sample",
    summary: "Remove the sample and every goal in its project, but not their proofs",
  })
    .output(sampleView)
    .handler(async ({ context }) => {
      await exclusively(SAMPLE, () => removeSample(context.actor));
      return showSample();
    }),
};
