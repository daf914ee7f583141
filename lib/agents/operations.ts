import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, slug } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { title } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { createStarters } from "./create-starters";
import { gateDuty } from "./gate-duty";
import { handOver } from "./hand-over";
import { saveAgent } from "./save-agent";
import { agentOwner, agentSummary, revisionView, savedAgent } from "./schema";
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

  gate: operation("read", {
    method: "GET",
    path: "/agents/{id}/gate",
    summary: "Say which gate an edit to an agent would change, which only an admin may do",
  })
    .input(byId)
    .output(z.object({ duty: z.string().nullable() }))
    .handler(async ({ input }) => ({ duty: await gateDuty(db(), (await loadAgent(input.id)).id) })),

  handOver: operation("agents.hand_over_own", {
    method: "POST",
    path: "/agents/{id}/hand-over",
    summary: "Give an agent another owner, as its owner or an admin",
  })
    .input(closedObject({ ...byId.shape, user_id: z.string() }))
    .output(z.object({ owner: agentOwner }))
    .handler(async ({ input, context }) => ({ owner: await handOver(context.actor, input.id, input.user_id) })),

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
