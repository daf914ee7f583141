import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect } from "@playwright/test";
import Database from "better-sqlite3";
import { type ModelServer, type Reply, type SeenRequest, startModelServer } from "@/lib/testing/model-server";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import type { TestServer } from "@/lib/testing/server";
import { test } from "./browser-fixture";
import { button, expectAccessible, expectNoSidewaysScroll, field, follow, leaveBy, press } from "./steps";

const BIN = path.join(import.meta.dirname, "../bin/reins.mjs");
const CHECKS = "acceptance: [{id: has-plan, type: output_contains, value: plan}";
const MISSIONS = {
  notes: `{${CHECKS}], limits: {allowed_tools: [write_file, ask_human]}}`,
  sales: `{${CHECKS}, {id: renewed, type: business_outcome, claim: The contract was renewed.}]}`,
};
const CALLS = {
  Write: { name: "write_file", input: { path: "plan.md", content: "Ship on Friday\n" } },
  Ask: { name: "ask_human", input: { question: "Which day?" } },
  Stray: { name: "shell", input: { command: "date" } },
};

let server: TestServer;
let model: ModelServer;
let stalling: boolean;

/** The first word of a run's input chooses what the model does. */
function reply({ messages, turn }: SeenRequest): Reply {
  const [word] = /\w+/.exec(messages[0].text);
  if (stalling) {
    return { text: "Thinking it over ", interrupt: "stall" };
  }
  if (turn === 0 && word in CALLS) {
    return { toolCalls: [CALLS[word]] };
  }
  return { text: "Here is the **plan**. <img src=x>", usage: word === "Uncounted" ? null : undefined };
}

test.beforeEach(async ({ server: started }) => {
  server = started;
  model = await startModelServer(reply);
  stalling = false;
  const prices = { small: { input_per_mtok: 1, output_per_mtok: 10 } };
  await server.api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url, prices });
  await server.api.post("/projects", { id: "site", repository: createRepository().path });
  for (const [id, mission] of Object.entries(MISSIONS)) {
    await server.api.put(`/agents/${id}`, {
      yaml: `id: ${id}\nllm: {provider: local, model: small}\nmission: ${mission}`,
    });
  }
});

test.afterEach(() => model.close());

const rows = (page, name) => page.getByRole("list", { name }).getByRole("listitem");
const heading = (page) => page.getByRole("main").locator("header").first();

async function finishedRun(given) {
  const { id } = await server.api.post("/runs", { agent_id: "notes", ...given });
  await expect.poll(async () => (await server.api.get(`/runs/${id}`)).finished_at).not.toBeNull();
  return id;
}

async function fillNewRun(page, input) {
  await page.goto(`${server.url}/runs`);
  await press(page, "New run");
  await field(page.getByRole("dialog"), "Input").fill(input);
}

test("a run is started, answered, read, downloaded and verified offline", async ({ page }) => {
  await fillNewRun(page, "Ask about the launch");
  await expectAccessible(page);
  await press(page, "Start run");
  await field(page, "Your answer").fill("Friday");
  await expectAccessible(page);
  await press(page, "Answer");

  await expect(heading(page)).toContainText("Verified");
  await expect(rows(page, "Checks").first()).toContainText('The output contains "plan"');
  await expect(page.getByText("<img src=x>")).toBeVisible();
  await expect(page.getByText("not an outside auditor's")).toBeVisible();
  await rows(page, "Calls").getByText("ask_human").click();
  await expect(field(page, "Result of ask_human")).toHaveText("Friday");

  const cwd = scratchFolder();
  for (const name of ["Download proof", "Public key"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
    await download.saveAs(path.join(cwd, download.suggestedFilename()));
  }
  const [, ...args] = (await page.getByText(/^reins verify/).innerText()).split(" ");
  expect(execFileSync(process.execPath, [BIN, ...args], { cwd, encoding: "utf8" })).toMatch(/^Intact: proof 1\b/);
});

test("a live run shows its words, and is cancelled and continued", async ({ page }) => {
  const { id } = await server.api.post("/runs", { agent_id: "notes", input: "Ask, then take your time" });
  await page.goto(`${server.url}/runs`);
  await leaveBy(rows(page, "Under way").getByRole("link"));
  await field(page, "Your answer").fill("Friday");
  stalling = true;
  await press(page, "Answer");
  await expect(field(page, "Live output")).toContainText("Thinking it over");
  await press(page, "Cancel");
  await press(page, "Cancel the run");
  await expect(heading(page)).toContainText("Cancelled");

  stalling = false;
  await leaveBy(button(page, "Continue"));
  await expect(heading(page)).toContainText("Verified");
  expect(page.url()).not.toContain(id);
});

test("a business outcome is attested, and the run stays unverified", async ({ page }) => {
  await page.goto(`${server.url}/runs/${await finishedRun({ agent_id: "sales", input: "Uncounted renewal" })}`);
  await press(page, "Attest to renewed");
  await field(page, "Does it hold?").selectOption("yes");
  await field(page, "Notes").fill("The signed copy came today.");
  await expectAccessible(page);
  await press(page, "Sign the attestation");

  await expect(rows(page, "Checks").last()).toContainText(/Unknown.*First admin says that it holds.*came today/);
  await expect(heading(page)).toContainText("Unverified");
  await expect(page.getByRole("main")).toContainText("Costunknown");
});

test("a simulation is marked, keeps its diff and counts in no score", async ({ page }) => {
  await fillNewRun(page, "Write the plan");
  await field(page, "Project").selectOption("site");
  await page.getByRole("checkbox", { name: "Simulation" }).check();
  await press(page, "Start simulation");

  await expect(heading(page)).toContainText("Verified in simulation");
  await page.getByRole("tab", { name: "Changes" }).click();
  await expect(page.getByText("Ship on Friday")).toBeVisible();
  await follow(page, "notes");
  await expect(page.getByText("No real runs yet")).toBeVisible();
});

test("proofs are searched and filtered through the address, and a landed commit leads to its own", async ({ page }) => {
  await finishedRun({ input: "Plan the launch" });
  await finishedRun({ input: "Stray from the launch" });
  const goal = { title: "Write it down", objective: "Add the plan.", project_id: "site", agent_id: "notes" };
  await server.api.post(`/goals/${(await server.api.post("/goals", goal)).id}/start`);
  const proposal = async () => (await server.api.get("/proposals")).items[0];
  await expect.poll(proposal).toMatchObject({ status: "pending" });
  const { id, commit } = await proposal();
  await server.api.post(`/proposals/${id}/approve`, { commit });
  await expect.poll(proposal).toMatchObject({ status: "applied" });

  await page.goto(`${server.url}/runs`);
  await expect(rows(page, "Proofs")).toHaveCount(3);
  await field(page, "Search proofs").pressSequentially("THE launch", { delay: 100 });
  await expect(page).toHaveURL(/q=THE\+launch/);
  await leaveBy(button(page, "Failed"));
  await page.reload();
  await expect(rows(page, "Proofs")).toHaveText([/Stray from the launch/]);
  await field(page, "Agent").selectOption("sales");
  await page.getByRole("link", { name: "Show all" }).click();
  await expect(field(page, "Search proofs")).toHaveValue("");

  await field(page, "Search proofs").fill((await proposal()).landed_commit.slice(0, 9));
  const trace = page.getByRole("region", { name: "Landed commit" });
  await expect(trace).toContainText(/Write it down.*Approved by/);
  await leaveBy(trace.getByRole("link").last());
  await expect(page.getByRole("heading", { name: "Write it down" })).toBeVisible();
});

test("a proof that was edited in the database says so", async ({ page }) => {
  const id = await finishedRun({ input: "Stray" });
  const { envelope } = await server.api.get(`/runs/${id}/proof`);
  const payload = btoa(atob(envelope.payload).replace('"verification":"failed"', '"verification":"verified"'));
  const database = new Database(path.join(server.dataDir, "reins.db"));
  database.prepare("UPDATE Proof SET envelope = ?").run(JSON.stringify({ ...envelope, payload }));
  database.close();

  await page.goto(`${server.url}/runs`);
  await rows(page, "Proofs").filter({ hasText: "Bad signature" }).getByRole("link").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("changed after it was signed");
});

for (const [colorScheme, width] of [
  ["light", 375],
  ["dark", 1440],
]) {
  test(`a denied call stands out, and the pages are accessible and fit ${width} px, in ${colorScheme}`, async ({
    page,
  }) => {
    const id = await finishedRun({ input: `Stray ${"far".repeat(100)}`, project_id: "site" });
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const pages = { "/runs": "Stray", [`/runs/${id}`]: "Denied", [`/runs/${id}?tab=transcript`]: "Denied" };
    for (const [route, text] of Object.entries(pages)) {
      await page.goto(server.url + route);
      await expect(page.getByRole("main").getByText(text).first()).toBeVisible();
      await expectAccessible(page);
      await expectNoSidewaysScroll(page);
    }
  });
}
