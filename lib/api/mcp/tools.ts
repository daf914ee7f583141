import { type Tool, ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { type AnyProcedure, isProcedure, traverseContractProcedures } from "@orpc/server";
import { ZodToJsonSchemaConverter } from "@orpc/zod/zod4";
import { z } from "zod";
import type { Permission } from "@/lib/access/roles";
import { router } from "../router";

export type Offer = { tool: Tool; permission: Permission; procedure: AnyProcedure };

const { agents, conflicts, goals, inbox, projects, proofs, proposals, questions, runs, units } = router;

/**
 * All that an assistant may do. A new operation is closed to it until it is listed here. Whatever decides on work,
 * answers an agent, or lifts a bound (a retry, a fork, a budget) is a person's, and so is anything that sets Reins up.
 */
const OFFERED = new Set<unknown>([
  ...[router.me, inbox.list, projects.list, projects.get, projects.diff, agents.list, agents.get],
  ...[goals.list, goals.get, goals.events, goals.create, goals.start, goals.signal, goals.cancel],
  ...[units.get, units.pause, runs.list, runs.get, runs.steps, questions.list, conflicts.list],
  ...[proposals.list, proposals.get, proposals.trace, proofs.list, proofs.get, proofs.key],
]);

/** Some providers refuse a tool whose patterns use Unicode classes, and the operation checks them all anyway. */
function inputSchemaOf(procedure: AnyProcedure): Tool["inputSchema"] {
  const { inputSchema = z.object({}) } = procedure["~orpc"];
  const [, schema] = new ZodToJsonSchemaConverter().convert(inputSchema, { strategy: "input" });
  const json = JSON.stringify(schema, (key, value) =>
    key === "pattern" && typeof value === "string" ? undefined : value,
  );
  return ToolSchema.shape.inputSchema.parse(JSON.parse(json));
}

function offerOf(procedure: AnyProcedure, path: readonly string[]): Offer {
  const { route, meta } = procedure["~orpc"];
  const annotations = { readOnlyHint: route.method === "GET", destructiveHint: procedure === goals.cancel };
  const tool = { name: path.join("_"), description: route.summary, inputSchema: inputSchemaOf(procedure), annotations };
  return { tool, permission: meta.permission, procedure };
}

export function listOffers(): Offer[] {
  const offers: Offer[] = [];
  traverseContractProcedures({ router, path: [] }, ({ contract, path }) => {
    if (isProcedure(contract) && OFFERED.has(contract)) {
      offers.push(offerOf(contract, path));
    }
  });
  return offers;
}
