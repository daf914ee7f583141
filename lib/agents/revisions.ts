import { found, ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import { findRow } from "@/lib/platform/db/rows";
import { fromJson } from "@/lib/platform/db/stored";
import { type AgentName, agentIdFault } from "./agent-names";
import { type Definition, definition } from "./definition";

export type Revision = { agentId: string; hash: string; definition: Definition; rolledBack: boolean };

export async function loadRevision(reader: Reader, agentId: string, hash: string): Promise<Revision> {
  const row = await findRow(reader, "AgentRevision", { agentId, hash }, ["definition", "rolledBack"]);
  const stored = found(row, "revision", hash);
  return { agentId, hash, definition: fromJson(definition, stored.definition), rolledBack: stored.rolledBack };
}

export function agentNames(reader: Reader): Promise<AgentName[]> {
  return reader.agent.findMany({ select: { id: true, name: true } });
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
