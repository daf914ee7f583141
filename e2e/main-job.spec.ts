import { readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { LISTED_MODEL, type ModelServer, type Reply, startModelServer } from "@/lib/testing/model-server";
import { createRepository, type TestRepository } from "@/lib/testing/repository";
import { startServer, type TestServer } from "@/lib/testing/server";
import { test } from "./browser-fixture";
import { createFirstAdmin, fill, leaveBy, press } from "./steps";

const GOAL = { title: "Fix the greeting", objective: "greeting.txt misspells its first word." };

const SCRIPT: Reply[] = [
  { toolCalls: [{ name: "read_file", input: { path: "greeting.txt" } }] },
  { toolCalls: [{ name: "edit_file", input: { path: "greeting.txt", old_text: "Helo", new_text: "Hello" } }] },
  { text: "Corrected the spelling." },
];

let server: TestServer;
let model: ModelServer;
let repository: TestRepository;

test.beforeEach(async () => {
  server = await startServer();
  model = await startModelServer(({ tools, turn }) => (tools.includes("edit_file") ? SCRIPT[turn] : { text: "OK" }));
  repository = createRepository({ "greeting.txt": "Helo, world\n" }, "trunk");
});

test.afterEach(async () => {
  await server.stop();
  await model.close();
});

function expectLanded({ goal, run, approver }) {
  expect(repository.git("log", "--format=%s", "trunk").split("\n")).toEqual([GOAL.title, "Start"]);
  expect(repository.git("log", "-1", "--format=%(trailers:only)", "trunk").split("\n")).toEqual(
    expect.arrayContaining([`Reins-Goal: ${goal}`, `Reins-Run: ${run}`, `Approved-by: ${approver}`]),
  );
  expect(readFileSync(path.join(repository.path, "greeting.txt"), "utf8")).toBe("Hello, world\n");
  expect(repository.git("status", "--porcelain")).toBe("");
}

test("the pages lead from the set-up link to a commit", async ({ page }) => {
  await page.goto(server.setupLink);
  await createFirstAdmin(page);

  await page.getByLabel("Provider", { exact: true }).selectOption("openai_compatible");
  await fill(page, { "Base URL": model.url });
  await press(page, "Connect");
  await fill(page, { Model: LISTED_MODEL });
  await press(page, "Test");
  await expect(page.getByText("It works")).toBeVisible();
  await press(page, "Continue");
  await fill(page, { Repository: repository.path, "Project id": "site" });
  await press(page, "Add repository");
  await press(page, "Save and continue");
  await press(page, "Create agents");

  await leaveBy(page.getByRole("link", { name: "Write a goal" }));
  await fill(page, { Title: GOAL.title, Objective: GOAL.objective });
  await press(page, "Start");
  await expect(page).toHaveURL(/\/goals\/goal_/);
  const goal = path.basename(new URL(page.url()).pathname);

  await leaveBy(page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Inbox" }));
  await expect(page).toHaveURL(`${server.url}/`);
  await leaveBy(page.getByRole("link", { name: `Review: ${GOAL.title}` }));
  await expect(page).toHaveURL(/\/reviews\//);
  await expect(page.getByText("Corrected the spelling.")).toBeVisible();
  await expect(page.getByRole("article", { name: "greeting.txt" })).toContainText("Hello, world");
  const run = path.basename(await page.getByRole("link", { name: "Run proof", exact: true }).getAttribute("href"));
  expect(repository.git("rev-list", "--count", "trunk")).toBe("1");

  await press(page, "Approve");
  await press(page, "Merge into trunk");
  await expect(page.getByText("Merged into trunk")).toBeVisible();
  expectLanded({ goal, run, approver: "First admin <admin@example.com>" });
});

test("the API leads from an empty server to a commit", async () => {
  const { api } = server;
  await api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url });
  await api.put("/agents/coder", { yaml: `id: coder\nllm: {provider: local, model: ${LISTED_MODEL}}` });
  await api.post("/projects", { id: "site", repository: repository.path });
  const goal = await api.post("/goals", { ...GOAL, project_id: "site", agent_id: "coder" });
  await api.post(`/goals/${goal.id}/start`);
  const status = async () => (await api.get(`/goals/${goal.id}`)).status;
  await expect.poll(status).toBe("waiting");

  const [proposal] = (await api.get(`/proposals?goal_id=${goal.id}`)).items;
  expect(proposal).toMatchObject({ status: "pending", gate: "workspace", files: [{ path: "greeting.txt" }] });
  expect((await api.get("/inbox")).items).toMatchObject([{ url: `/reviews/${proposal.id}` }]);
  const query = new URLSearchParams({ from: proposal.base_commit, to: proposal.commit, path: "greeting.txt" });
  expect((await api.get(`/projects/site/diff?${query}`)).patch).toBe("@@ -1 +1 @@\n-Helo, world\n+Hello, world\n");
  const headers = { authorization: `Bearer ${server.token}` };
  const whole = await fetch(`${server.url}/api/v1/proposals/${proposal.id}/diff`, { headers });
  expect(await whole.text()).toMatch(/^diff --git a\/greeting.txt /);

  const approve = (commit) => api.post(`/proposals/${proposal.id}/approve`, { commit });
  await expect(approve(proposal.base_commit)).rejects.toMatchObject({ status: 409 });
  await approve(proposal.commit);
  await expect.poll(status).toBe("succeeded");
  const { name, email } = await api.get("/me");
  expectLanded({ goal: goal.id, run: proposal.run_ids[0], approver: `${name} <${email}>` });
  expect((await api.get(`/proposals/${proposal.id}`)).landed_commit).toBe(repository.git("rev-parse", "trunk"));
});
