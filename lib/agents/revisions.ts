import { found, ReinsError } from "@/lib/base/errors";
import { didYouMean } from "@/lib/base/issues";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Definition, definition } from "./definition";

export type Revision = { agentId: string; hash: string; definition: Definition };

export async function loadRevision(reader: Reader, agentId: string, hash: string): Promise<Revision> {
  const row = await reader.agentRevision.findUnique({
    where: { agentId_hash: { agentId, hash } },
    select: { definition: true },
  });
  return { agentId, hash, definition: fromJson(definition, found(row, "revision", hash).definition) };
}

/** The revision that a new piece of work gets. */
export async function servingRevision(reader: Reader, agentId: string): Promise<Revision> {
  const agent = await reader.agent.findUnique({ where: { id: agentId }, select: { revision: true } });
  return loadRevision(reader, agentId, found(agent, "agent", agentId).revision);
}

export type AgentName = { id: string; name: string };

export function agentNames(reader: Reader): Promise<AgentName[]> {
  return reader.agent.findMany({ select: { id: true, name: true } });
}

/** Why `given` names no agent, or null if it names one. */
export function agentIdFault(given: string, agents: AgentName[]): string | null {
  if (agents.some((agent) => agent.id === given)) {
    return null;
  }
  const named = agents.find((agent) => agent.name.toLowerCase() === given.trim().toLowerCase());
  if (named) {
    return `"${given}" is a display name. Use the agent's id, "${named.id}".`;
  }
  const suggestion = didYouMean(
    given,
    agents.map((agent) => agent.id),
  );
  return `There is no agent "${given}".${suggestion || " Create it first, on the Agents page."}`;
}

/** Refuses the first field that names no agent. */
export async function requireAgents(reader: Reader, fields: Record<string, string | undefined>): Promise<void> {
  const agents = await agentNames(reader);
  for (const [field, given] of Object.entries(fields)) {
    const fault = given === undefined ? null : agentIdFault(given, agents);
    if (fault) {
      throw new ReinsError("invalid_input", `${field}: ${fault}`);
    }
  }
}
