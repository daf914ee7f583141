import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, slug } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { title } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { createStarters } from "./create-starters";
import { saveAgent } from "./save-agent";
import { agentSummary, revisionView, savedAgent } from "./schema";
import { listRevisions, loadAgent, summariseAgents } from "./views";

export const agentOperations = {
  list: operation("read", { method: "GET", path: "/agents", summary: "List agents" })
    .input(pageQuery)
    .output(pageOf(agentSummary))
    .handler(async ({ input }) => {
      const agents = await db().agent.findMany({ ...pageWindow(input, "asc", {}), omit: { yaml: true } });
      return toPage(await summariseAgents(agents), input, (agent) => agent);
    }),

  save: operation("agents.write", {
    method: "PUT",
    path: "/agents/{id}",
    summary: "Save an agent's YAML as a revision",
  })
    .input(
      closedObject({
        id: slug,
        yaml: z.string(),
        replaces: z
          .string()
          .nullish()
          .describe("Refuse unless this is the current revision. Null refuses an agent that exists"),
      }),
    )
    .output(savedAgent)
    .handler(({ input, context }) => saveAgent(context.actor, input)),

  revisions: operation("read", {
    method: "GET",
    path: "/agents/{id}/revisions",
    summary: "List an agent's revisions, newest first",
  })
    .input(pageQuery.extend(byId.shape))
    .output(pageOf(revisionView))
    .handler(async ({ input }) => listRevisions((await loadAgent(input.id)).id, input)),

  createStarters: operation("instance.manage", {
    method: "POST",
    path: "/starter-agents",
    summary: "Create the coder, planner, reviewer and reconciler",
    successStatus: 201,
  })
    .input(closedObject({ provider: slug, model: title }))
    .output(z.object({ items: z.array(savedAgent) }))
    .handler(async ({ input, context }) => ({ items: await createStarters(context.actor, input) })),
};
