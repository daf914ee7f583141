import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { agentSummary } from "@/lib/agents/schema";
import { loadAgent, summariseAgents } from "@/lib/agents/views";
import { found } from "@/lib/base/errors";
import { byId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { reliabilityOf } from "@/lib/proofs/reliability";
import { reliability } from "@/lib/proofs/schema";

const agentStanding = agentSummary.extend({
  yaml: z.string(),
  stable: z.null().describe("Null, so the saved definition serves"),
  canary: z.null(),
  reliability,
  reliability_by_revision: z.record(z.string(), reliability),
});

export const standingOperations = {
  get: operation("read", {
    method: "GET",
    path: "/agents/{id}",
    summary: "Read an agent, with what serves and how reliably",
  })
    .input(byId)
    .output(agentStanding)
    .handler(async ({ input: { id } }) => {
      const agent = await loadAgent(id);
      const [summary] = await summariseAgents([agent]);
      const { overall, revisions } = await reliabilityOf(db(), id);
      const scores = { reliability: overall, reliability_by_revision: Object.fromEntries(revisions) };
      return { ...found(summary, "agent", id), yaml: agent.yaml, stable: null, canary: null, ...scores };
    }),
};
