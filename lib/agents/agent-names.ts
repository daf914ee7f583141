import { didYouMean } from "@/lib/base/issues";

export type AgentName = { id: string; name: string };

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
