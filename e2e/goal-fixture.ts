import { type ModelServer, type Reply, type SeenRequest, startModelServer } from "@/lib/testing/model-server";
import type { TestServer } from "@/lib/testing/server";
import { test as base } from "./browser-fixture";

type Script = (request: SeenRequest) => Reply | Promise<Reply>;

type World = TestServer & {
  model: ModelServer;
  /** Saves an agent whose model answers by `script`, at $1 for a million tokens. */
  agent(id: string, script: Script): Promise<void>;
  /** Starts a goal and opens its page. */
  open(goal: object): Promise<{ id: string }>;
};

export const call = (name, input) => ({ toolCalls: [{ name, input }] });

/** A signed-in admin, on a server of their own with a scripted provider. */
export const test = base.extend<{ world: World }>({
  world: async ({ page, server }, use) => {
    const scripts = new Map<string, Script>();
    const model = await startModelServer((request) => scripts.get(request.system.match(/You play (\S+)/)[1])(request));
    const prices = { any: { input_per_mtok: 1, output_per_mtok: 1 } };
    await server.api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url, prices });

    async function agent(id, script) {
      scripts.set(id, script);
      const yaml = `id: ${id}\nllm: {provider: local, model: any}\nsystem_prompt: You play ${id}`;
      await server.api.put(`/agents/${id}`, { yaml });
    }

    async function open(goal) {
      const { id } = await server.api.post("/goals", { title: "Greet people", objective: "Add a greeting.", ...goal });
      await server.api.post(`/goals/${id}/start`);
      await page.goto(`${server.url}/goals/${id}`);
      return { id };
    }

    await use({ ...server, model, agent, open });
    await server.stop();
    await model.close();
  },
});
