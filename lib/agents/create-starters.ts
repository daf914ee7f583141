import type { Actor } from "@/lib/access/actor";
import { loadProvider } from "@/lib/models/provider";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { loadInstanceSettings, storeInstanceSettings } from "@/lib/projects/instance-settings";
import { saveAgent } from "./save-agent";
import type { SavedAgent } from "./schema";
import { starterIds, starterYaml } from "./starters";

/** Adds the starters that are missing, and gives them the jobs that no agent has yet. Nothing is overwritten. */
export async function createStarters(actor: Actor, llm: { provider: string; model: string }): Promise<SavedAgent[]> {
  await loadProvider(db(), llm.provider);
  const created: SavedAgent[] = [];
  for (const id of starterIds) {
    if ((await db().agent.count({ where: { id } })) === 0) {
      created.push(await saveAgent(actor, { id, yaml: starterYaml(id, id, llm), replaces: null }));
    }
  }
  const jobs = {
    worker_agent_id: "coder",
    planner_agent_id: "planner",
    reviewer_agent_id: "reviewer",
    reconciler_agent_id: "reconciler",
  };
  await transact(async (tx) => storeInstanceSettings(tx, { ...jobs, ...(await loadInstanceSettings(tx)) }));
  return created;
}
