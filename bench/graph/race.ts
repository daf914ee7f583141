import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { goalView } from "@/lib/goals/schema";
import type { Api } from "@/lib/testing/server";
import { AGENT } from "../agent";
import { type Comparison, compare, type Side } from "../comparison";
import { assertOutputs, CONCURRENCY, type Engine, type Stages } from "./stages";

export type Shape = { name: string; copies: number; stages: Stages };

const POLL_MS = 200;

export async function startModel(): Promise<{ url: string; stop(): void }> {
  const model = fork(path.join(import.meta.dirname, "model.ts"));
  const [url] = await once(model, "message");
  return { url, stop: () => model.disconnect() };
}

/** From the first request to the last goal's `finished_at`, so that polling can be too rare to matter. */
function reins(api: Api): Engine {
  return async (stages, copies) => {
    const settings = { worker_agent_id: AGENT, max_concurrency: CONCURRENCY };
    const start = async (): Promise<string> => {
      const { id } = await api.post("/goals", { title: "Graph", objective: "Work.", tasks: stages.flat(), settings });
      await api.post(`/goals/${id}/start`);
      return id;
    };
    const startedAt = Date.now();
    const ids = await Promise.all(Array.from({ length: copies }, start));
    do {
      await sleep(POLL_MS);
    } while ((await api.get("/goals?status=running&limit=1")).items.length > 0);
    const goals = await Promise.all(ids.map(async (id) => goalView.parse(await api.get(`/goals/${id}`))));
    assert.deepEqual(new Set(goals.map(({ status }) => status)), new Set(["succeeded"]));
    return {
      ms: Math.max(...goals.map(({ finished_at }) => Date.parse(finished_at ?? ""))) - startedAt,
      result: goals.map(({ units }) => Object.fromEntries(units.map(({ key, output }) => [key, output ?? ""]))),
    };
  };
}

export function race({ name, copies, stages }: Shape, api: Api, peer: Engine): Promise<Comparison> {
  const side =
    (engine: Engine): Side =>
    async () => {
      const { ms, result } = await engine(stages, copies);
      assertOutputs(stages, copies, result);
      return ms;
    };
  return compare({ name, target: 2, rounds: 3, reins: side(reins(api)), peer: side(peer) });
}
