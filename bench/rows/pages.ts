// How long a large Decision Tree and a large review take to become usable in a browser, against small ones.
import assert from "node:assert/strict";
import type { Page } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { createRepository } from "@/lib/testing/repository";
import { type Api, startServer, type TestServer } from "@/lib/testing/server";
import { AGENT, addAgent } from "../agent";
import { openBrowser } from "../browser";
import { type Comparison, compare, type Side, timed } from "../comparison";
import { CONCURRENCY, stagesOf } from "../graph/stages";
import { untilQuiet } from "../until";

/** The large page may take twice as long as the small one. */
const TARGET = 0.5;
const ROUNDS = 7;

const OUTPUT = "The task is done, and this is what came of it. ".repeat(20);
const ADDED_LINE = "one more line";
const CHANGE = `for file in src/*; do echo "${ADDED_LINE}" >> "$file"; done; seq "$(cat lines)" > numbers.txt`;

async function runGoal(api: Api, goal: object, status: string): Promise<string> {
  const { id } = await api.post("/goals", { title: "Work", ...goal });
  await api.post(`/goals/${id}/start`);
  await untilQuiet(api);
  assert.equal((await api.get(`/goals/${id}`)).status, status);
  return id;
}

/** Looks at every frame, where a locator would look less and less often. */
async function untilShown(page: Page, selector: string, text: string): Promise<void> {
  await page.waitForFunction(
    (sought) =>
      [...document.querySelectorAll(sought.selector)].some((element) =>
        (element.shadowRoot ?? element).textContent?.includes(sought.text),
      ),
    { selector, text },
  );
}

async function treeOf(nodes: number, { api, url }: TestServer, page: Page): Promise<Side> {
  const settings = { worker_agent_id: AGENT, max_concurrency: CONCURRENCY };
  const id = await runGoal(api, { objective: "Work.", tasks: stagesOf([nodes - 1]).flat(), settings }, "succeeded");
  return async () => {
    await page.goto("about:blank");
    const { ms } = await timed(async () => {
      await page.goto(`${url}/goals/${id}`, { waitUntil: "commit" });
      await untilShown(page, ".react-flow__node", "task-0-1");
      await page.getByRole("button", { name: /^Done task-0-1 / }).click();
      await untilShown(page, "aside", "Do task-0-1.");
    });
    await page.keyboard.press("End");
    await untilShown(page, ".react-flow__node", `task-0-${nodes - 2}`);
    return ms;
  };
}

async function reviewOf(files: number, lines: number, { api, url }: TestServer, page: Page): Promise<Side> {
  const sources = Array.from({ length: files - 1 }, (_, index) => [`src/${index}.txt`, `File ${index}\n`]);
  const repository = createRepository({ ...Object.fromEntries(sources), lines: String(lines) });
  const project_id = `files-${files}`;
  await api.post("/projects", {
    id: project_id,
    repository: repository.path,
    settings: { allow_unconfined_commands: true },
  });
  const goalId = await runGoal(api, { objective: "Change every file.", project_id, agent_id: AGENT }, "waiting");
  const [{ id, file_count }] = (await api.get(`/proposals?goal_id=${goalId}&omit=files`)).items;
  assert.equal(file_count, files);
  return async () => {
    await page.goto("about:blank");
    const { ms } = await timed(async () => {
      await page.goto(`${url}/reviews/${id}`, { waitUntil: "commit" });
      await untilShown(page, "[data-decision-bar]", "Approve");
      await untilShown(page, "diffs-container", ADDED_LINE);
    });
    await untilShown(page, "main", `${files} files`);
    return ms;
  };
}

export async function* measure(): AsyncGenerator<Comparison> {
  const models = await startModelServer(({ turn, messages }) =>
    turn === 0 && messages[0]?.text.includes("Change every file.")
      ? { toolCalls: [{ name: "shell", input: { command: CHANGE } }] }
      : { text: OUTPUT },
  );
  const server = await startServer();
  const { browser, page } = await openBrowser(server);
  await addAgent(server.api, models.url);

  const trees = { reins: await treeOf(2000, server, page), peer: await treeOf(20, server, page) };
  yield await compare({ name: "pages/tree", target: TARGET, rounds: ROUNDS, ...trees });

  await page.goto("about:blank");
  const reviews = { reins: await reviewOf(5000, 50_000, server, page), peer: await reviewOf(5, 5, server, page) };
  yield await compare({ name: "pages/review", target: TARGET, rounds: ROUNDS, ...reviews });

  await browser.close();
  await server.stop();
  await models.close();
}
