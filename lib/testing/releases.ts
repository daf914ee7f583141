import { parse, stringify } from "yaml";
import type { ReleaseView } from "@/lib/releases/schema";
import type { RunView } from "@/lib/runs/schema";
import { createAgent, quiet, reins, type Script } from "./runtime";

const mission = { acceptance: [{ type: "output_contains", value: "Done" }] };

export const override_reason = "It is a small change.";
export const input = "Do the work.";

/** Its model fails whenever the system prompt and the input both say "careless". */
export async function newAgent(definition: Record<string, unknown> = { mission }): Promise<string> {
  const script: Script = ({ system, messages }) => ({
    text: system.includes("careless") && messages[0]?.text.includes("careless") ? "No." : "Done.",
  });
  return (await createAgent(script, definition)).id;
}

export async function save(id: string, system_prompt: string): Promise<{ revision: string }> {
  const { yaml } = await reins.agents.get({ id });
  return reins.agents.save({ id, yaml: stringify({ ...parse(yaml), system_prompt }) });
}

export async function snapshot(id: string, prompt: string): Promise<ReleaseView> {
  await save(id, prompt);
  return reins.agents.snapshot({ id });
}

export async function stable(id: string, prompt: string): Promise<ReleaseView> {
  return reins.releases.promote({ id: (await snapshot(id, prompt)).id, override_reason });
}

export async function canary(id: string, prompt: string, options: object = {}): Promise<ReleaseView> {
  return reins.releases.canary({ id: (await snapshot(id, prompt)).id, override_reason, ...options });
}

export async function read({ id }: { id: string }): Promise<ReleaseView> {
  await quiet();
  return reins.releases.get({ id });
}

export async function tryOut({ id }: { id: string }): Promise<ReleaseView> {
  await reins.releases.simulate({ id, input });
  await reins.releases.candidateRun({ id, input });
  return read({ id });
}

export async function traffic(agent_id: string, count: number, text: string = input): Promise<RunView[]> {
  const runs = await Promise.all(Array.from({ length: count }, () => reins.runs.create({ agent_id, input: text })));
  await quiet();
  return runs;
}

export function rollBack({ id, agent_id, stage }: ReleaseView): Promise<unknown> {
  const channel = stage === "canary" ? "canary" : "stable";
  return reins.agents.rollback({ id: agent_id, channel, from_release_id: id });
}

export async function inboxOf({ id }: { id: string }): Promise<unknown[]> {
  return (await reins.inbox.list({ limit: 200 })).items.filter((item) => item.id === id);
}
