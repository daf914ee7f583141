import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { type ModelServer, type Reply, type SeenRequest, startModelServer } from "@/lib/testing/model-server";
import { startServer, type TestServer } from "@/lib/testing/server";

type Script = (request: SeenRequest) => Reply | Promise<Reply>;

type World = TestServer & {
  model: ModelServer;
  /** Saves an agent whose model answers by `script`, at $1 for a million tokens. */
  agent(id: string, script: Script): Promise<void>;
  /** Starts a goal and opens its page. */
  open(goal: object): Promise<{ id: string }>;
};

export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const press = (scope, name) => button(scope, name).click();
export const call = (name, input) => ({ toolCalls: [{ name, input }] });

export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    await field(scope, label).fill(value);
  }
}

/** Leaves the page first, since one that finds itself signed out goes to sign-in, and cuts short the next visit. */
export async function loseSession(page) {
  await page.goto("about:blank");
  await page.context().clearCookies();
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

/** A signed-in admin, on a server of their own with a scripted provider. */
export const test = base.extend<{ world: World }>({
  contextOptions: { reducedMotion: "reduce" },
  world: async ({ page }, use) => {
    const scripts = new Map<string, Script>();
    const server = await startServer();
    const model = await startModelServer((request) => scripts.get(request.system.match(/You play (\S+)/)[1])(request));
    const pageErrors = [];
    page.on("pageerror", (error) => pageErrors.push(error));
    await page.goto(server.setupLink);
    await fill(page, { Name: "First admin", Email: "admin@example.com", Password: "a long enough password" });
    await press(page, "Create account");
    await expect(page.getByRole("heading", { name: "Welcome to Reins" })).toBeVisible();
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
    expect(pageErrors).toEqual([]);
  },
});
