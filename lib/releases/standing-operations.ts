import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { agentSummary } from "@/lib/agents/schema";
import { loadAgent, summariseAgents } from "@/lib/agents/views";
import { found } from "@/lib/base/errors";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { reliabilityOf } from "@/lib/proofs/reliability";
import { reliability } from "@/lib/proofs/schema";
import { readHistory } from "./history";
import { releaseOn } from "./release";
import { planRollback, rollBack } from "./roll-back";
import { channel, historyItem, releaseSummary, releaseView, rollbackPreview, rollbackRequest } from "./schema";
import { takeSnapshot } from "./snapshot";
import { listReleases, showRelease, summariseRelease } from "./views";

const agentStanding = agentSummary.extend({
  yaml: z.string(),
  stable: releaseSummary.nullable().describe("While it is null, the saved definition serves"),
  canary: releaseSummary.nullable(),
  reliability,
  reliability_by_revision: z.record(z.string(), reliability),
});

async function showStanding(id: string): Promise<z.infer<typeof agentStanding>> {
  const agent = await loadAgent(id);
  const [summary] = await summariseAgents([agent]);
  const stable = await releaseOn(db(), id, "stable");
  const canary = await releaseOn(db(), id, "canary");
  const { overall, revisions } = await reliabilityOf(db(), id);
  return {
    ...found(summary, "agent", id),
    yaml: agent.yaml,
    stable: stable && summariseRelease(stable, agent),
    canary: canary && summariseRelease(canary, agent),
    reliability: overall,
    reliability_by_revision: Object.fromEntries(revisions),
  };
}

export const standingOperations = {
  get: operation("read", {
    method: "GET",
    path: "/agents/{id}",
    summary: "Read an agent, with what serves and how reliably",
  })
    .input(byId)
    .output(agentStanding)
    .handler(({ input }) => showStanding(input.id)),

  releases: operation("read", {
    method: "GET",
    path: "/agents/{id}/releases",
    summary: "List an agent's releases, newest first",
  })
    .input(pageQuery.extend(byId.shape))
    .output(pageOf(releaseSummary))
    .handler(async ({ input }) => listReleases(input, { agentId: (await loadAgent(input.id)).id })),

  snapshot: operation("releases.manage", {
    method: "POST",
    path: "/agents/{id}/releases",
    summary: "Snapshot an agent's saved definition as a release",
    successStatus: 201,
  })
    .input(byId)
    .output(releaseView)
    .handler(async ({ input, context }) => showRelease(await takeSnapshot(context.actor, input.id))),

  rollbackPreview: operation("read", {
    method: "GET",
    path: "/agents/{id}/rollback",
    summary: "Show what rolling a channel back would go back to",
  })
    .input(byId.extend({ channel }))
    .output(rollbackPreview)
    .handler(async ({ input }) => {
      const agent = await loadAgent(input.id);
      const { from, to } = await planRollback(db(), agent.id, input.channel);
      return { channel: input.channel, from: summariseRelease(from, agent), to: summariseRelease(to, agent) };
    }),

  rollback: operation("releases.manage", {
    method: "POST",
    path: "/agents/{id}/rollback",
    summary: "Withdraw the canary, or go back to the stable release before this one",
  })
    .input(rollbackRequest)
    .output(agentStanding)
    .handler(async ({ input, context }) => {
      await rollBack(context.actor, input);
      return showStanding(input.id);
    }),

  history: operation("read", {
    method: "GET",
    path: "/agents/{id}/history",
    summary: "List who released, froze and rolled back an agent, newest first",
  })
    .input(
      pageQuery.extend({ ...byId.shape, cursor: z.string().regex(/^\d+$/, "Give next_cursor as it came").optional() }),
    )
    .output(pageOf(historyItem))
    .handler(async ({ input }) => readHistory((await loadAgent(input.id)).id, input)),
};
