import { expect } from "@playwright/test";
import { LISTED_MODEL, type ModelServer, startModelServer } from "@/lib/testing/model-server";
import { createRepository } from "@/lib/testing/repository";
import { apiClient, startServer, type TestServer } from "@/lib/testing/server";
import { test } from "./browser-fixture";
import { ADMIN, button, expectAccessible, field, fill, leaveBy, press } from "./steps";

const KEY = "sk-test-0123456789abcdef";

const NOTES_AGENT = `# Owned by the docs team
id: notes
name: Notes
llm: {provider: local, model: ${LISTED_MODEL}}
max_turns: 50 # long notes need room
system_prompt: Turn notes into a plan.
`;

let server: TestServer;
let model: ModelServer;

test.beforeEach(async ({ server: started }) => {
  server = started;
  model = await startModelServer(({ headers }) =>
    headers.authorization === `Bearer ${KEY}` ? { text: "OK" } : { status: 401, message: "Incorrect API key" },
  );
});

test.afterEach(async () => {
  await server.stop();
  await model.close();
});

const yamlOf = (page) => page.getByRole("textbox", { name: "YAML" });

async function addNotesAgent() {
  await server.api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url, api_key: KEY });
  await server.api.put("/agents/notes", { yaml: NOTES_AGENT });
}

test("the guide connects a model, adds a repository and creates agents, and survives a reload", async ({ page }) => {
  const manifest = { name: "site", scripts: { test: "node --version" } };
  const repository = createRepository({ "package.json": JSON.stringify(manifest) }, "trunk");
  await page.goto(`${server.url}/welcome`);
  await field(page, "Provider").selectOption("openai_compatible");
  await fill(page, { "Base URL": model.url, "API key": KEY });
  await press(page, "Connect");
  await expect(page.locator(`datalist option[value=${LISTED_MODEL}]`)).toBeAttached();
  await fill(page, { Model: LISTED_MODEL });
  await press(page, "Continue");

  await fill(page, { Repository: repository.path, "Project id": "site" });
  await press(page, "Add repository");
  await expect(field(page, "Test command")).toHaveValue(/npm.*test/);
  await expectAccessible(page);
  await fill(page, { "Set-up command": "", "Allowed hosts": "" });
  await press(page, "Save and continue");

  await expect(field(page, "Model")).toHaveValue(LISTED_MODEL);
  await press(page, "Create agents");
  await expect(page.getByRole("link", { name: "Write a goal" })).toBeVisible();

  await page.goto(`${server.url}/welcome`);
  await expect(page.getByRole("img", { name: "Done" })).toHaveCount(3);
  await expect(page.getByRole("link", { name: "Write a goal" })).toBeVisible();
  expect(await server.api.get("/projects/site")).toMatchObject({
    target_branch: "trunk",
    settings: { require_tests: true },
  });
  expect((await server.api.get("/agents")).items).toHaveLength(4);
});

test("the sample loads from the guide, is labelled as scripted, and can be removed", async ({ page }) => {
  await page.goto(`${server.url}/welcome`);
  await press(page, "Load the sample");
  await expect(page).toHaveURL(/\/goals\/.+/);
  await page.goto(`${server.url}/settings`);
  await expect(page.getByRole("list", { name: "Providers" }).getByText("Scripted", { exact: true })).toBeVisible();
  await page.goto(`${server.url}/welcome`);
  await expect(field(page, "API key")).toBeVisible();
  await expect(page.getByRole("img", { name: "Done" })).toHaveCount(0);
  await press(page, "Remove");
  await press(page, "Remove the sample");
  await expect(page.getByRole("button", { name: "Load the sample" })).toBeVisible();
  expect((await server.api.get("/agents")).items).toEqual([]);
});

test("a provider's key is tested, replaced and never shown, and its prices are kept", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  const runTest = async (outcome) => {
    await press(page, "Test local");
    await fill(dialog, { Model: LISTED_MODEL });
    await press(dialog, "Test");
    await expect(dialog).toContainText(outcome);
    await press(dialog, "Close");
  };
  await page.goto(`${server.url}/settings`);
  await press(page, "Connect a model");
  await field(dialog, "Provider").selectOption("openai_compatible");
  await fill(dialog, { "Base URL": `${model.url}/chat/completions`, "API key": "sk-not-the-right-key" });
  await press(dialog, "Connect");
  await expect(dialog.getByRole("alert")).toContainText("base_url");
  await fill(dialog, { "Base URL": model.url });
  await press(dialog, "Connect");
  await runTest("The test failed");

  await press(page, "Edit local");
  await expect(field(dialog, "API key")).toHaveValue("");
  await press(dialog, "Add a price");
  await fill(dialog, { "API key": KEY, Model: LISTED_MODEL, Input: "0", Output: "1.5" });
  await expectAccessible(page);
  await press(dialog, "Save");
  await expect(page.getByText(`${LISTED_MODEL}: $0.00 in, $1.50 out`)).toBeVisible();

  await press(page, "Edit local");
  await press(dialog, "Save");
  await runTest("It works");
  expect(await page.content()).not.toContain(KEY);
  expect((await server.api.get("/providers/local")).prices).toEqual({
    [LISTED_MODEL]: { input_per_mtok: 0, output_per_mtok: 1.5 },
  });

  await press(page, "Remove local");
  await press(dialog, "Remove local");
  await expect(page.getByText("No model is connected")).toBeVisible();
});

test("a project is added, tested, edited and removed", async ({ page }) => {
  await page.goto(`${server.url}/settings?tab=projects`);
  await press(page, "Add a repository");
  await fill(page, { Repository: `${createRepository().path}/missing`, "Project id": "site" });
  await press(page, "Add repository");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("repository");
  await fill(page, { Repository: createRepository().path });
  await leaveBy(button(page, "Add repository"));

  await field(page, "Run commands unconfined when there is no sandbox").check();
  await fill(page, { "Set-up command": "echo ready", "Test command": "echo 'two tests broke'; exit 3" });
  await press(page, "Test set-up");
  await expect(page.getByText("The set-up failed")).toBeVisible();
  await expect(field(page, "Output of test")).toContainText("two tests broke");
  await expectAccessible(page);

  await fill(page, { "Test command": "", "Files to copy in": "../secret" });
  await press(page, "Save");
  await expect(page.getByText("Give a path inside the repository")).toBeVisible();
  await page.getByText("Scheduling").click();
  await fill(page, { "Files to copy in": ".env\n\n config/local.json", "Max auto-retries": "5" });
  await press(page, "Save");
  await expect(page.getByText("Saved site")).toBeVisible();
  expect((await server.api.get("/projects/site")).settings).toEqual({
    setup_command: "echo ready",
    copy_files: [".env", "config/local.json"],
    max_auto_retries: 5,
    allow_unconfined_commands: true,
  });

  await press(page, "Remove");
  await press(page, "Remove site");
  await expect(page.getByText("No projects yet")).toBeVisible();
});

test("a token is shown once, has only its roles, and stops when revoked", async ({ page }) => {
  await page.goto(`${server.url}/settings?tab=tokens`);
  await press(page, "New token");
  await fill(page, { Name: "Dashboard" });
  await expectAccessible(page);
  await press(page, "Create token");
  const token = await field(page, "Token").inputValue();
  const holder = apiClient(server.url, token);
  expect((await holder.get("/me")).roles).toEqual(["viewer"]);
  await press(page, "Done");
  await press(page, "Revoke Dashboard");
  expect(await page.content()).not.toContain(token);
  await press(page.getByRole("dialog"), "Revoke Dashboard");
  await expect(page.getByText("Revoked")).toBeVisible();
  await expect(holder.get("/me")).rejects.toThrow("401");
});

test("a spend cap is set and lifted", async ({ page }) => {
  const cap = async () => (await server.api.get("/instance")).settings.max_daily_cost_usd;
  await page.goto(`${server.url}/settings?tab=instance`);
  await fill(page, { "Daily cap (USD)": "12.5" });
  await press(page, "Save");
  await expect.poll(cap).toBe(12.5);
  await page.reload();
  await expect(field(page, "Daily cap (USD)")).toHaveValue("12.5");
  await fill(page, { "Daily cap (USD)": "" });
  await press(page, "Save");
  await expect.poll(cap).toBeUndefined();
});

test("an agent's form and YAML follow each other, keep comments, and save a revision", async ({ page }) => {
  await addNotesAgent();
  await page.goto(`${server.url}/agents/notes`);
  await field(page, "Turns per run").clear();
  await field(page, "Turns per run").pressSequentially("12");
  await field(page, "Add a check").selectOption("max_cost");
  await field(page, "The run costs at most (USD)").pressSequentially("0.05");
  await expect(yamlOf(page)).toContainText("cost_usd: 0.05");
  await press(page, "Save");
  await expect(page.getByText("Unsaved changes")).toBeHidden();
  const mission = "mission:\n  acceptance:\n    - type: max_cost\n      cost_usd: 0.05\n";
  expect((await server.api.get("/agents/notes")).yaml).toBe(NOTES_AGENT.replace("50", "12") + mission);

  await yamlOf(page).fill(`${NOTES_AGENT.replace("name: Notes", "name: Minutes")}mission: {limit: {}}\n`);
  await expect(field(page, "Name")).toHaveValue("Minutes");
  await expect(page.getByText(/Line 7: .*Did you mean "limits"/)).toBeVisible();
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("mission");
  await expectAccessible(page);
  await press(page, "Discard");

  await page.getByRole("tab", { name: "Revisions" }).click();
  await expect(page.getByRole("list", { name: "Revisions" }).getByRole("listitem")).toHaveCount(2);
  await page.getByRole("button", { name: "YAML of" }).last().click();
  await press(page, "Edit from this revision");
  await expect(field(page, "Turns per run")).toHaveValue("50");
});

test("neither a new agent nor a stale edit replaces someone's work unasked", async ({ page }) => {
  await addNotesAgent();
  await page.goto(`${server.url}/agents/new`);
  await fill(page, { Id: "notes" });
  await press(page, "Create agent");
  await expect(page.getByText("exists already")).toBeVisible();
  expect((await server.api.get("/agents/notes")).yaml).toBe(NOTES_AGENT);
  await fill(page, { Id: "minutes" });
  await press(page, "Create agent");
  await expect(page).toHaveURL(`${server.url}/agents/minutes`);

  await page.goto(`${server.url}/agents/notes`);
  await server.api.put("/agents/notes", { yaml: NOTES_AGENT.replace("50", "60") });
  await expect(field(page, "Turns per run")).toHaveValue("60");
  await fill(page, { Name: "Mine" });
  await server.api.put("/agents/notes", { yaml: NOTES_AGENT.replace("50", "70") });
  await expect(page.getByRole("button", { name: "Replace their revision" })).toBeVisible();
  page.once("dialog", (question) => question.dismiss());
  await page.getByRole("link", { name: "Goals" }).click();
  await expect(field(page, "Name")).toHaveValue("Mine");
});

test("the frame follows the keyboard, keeps the theme and catches up after an outage", async ({ page }) => {
  await addNotesAgent();
  await page.goto(server.url);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Command palette" }).fill("agents");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Notes" })).toBeVisible();
  await page.keyboard.press("j");
  await expect(page.getByRole("link", { name: "Notes" })).toBeFocused();

  await page.getByRole("button", { name: "First admin" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.getByRole("link", { name: "Notes" })).toBeVisible();

  await server.stop();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  const elsewhere = await startServer({ dataDir: server.dataDir });
  await elsewhere.api.put("/agents/notes", { yaml: NOTES_AGENT.replace("name: Notes", "name: Minutes") });
  await elsewhere.stop();
  server = await startServer({ dataDir: server.dataDir, env: { PORT: new URL(server.url).port } });
  await expect(page.getByRole("link", { name: "Minutes" })).toBeVisible();
  await expect(page.getByText("Reconnecting")).toBeHidden();
});

test("an open page whose session has ended goes to sign-in, and then back", async ({ page }) => {
  await page.goto(`${server.url}/settings?tab=tokens`);
  await expect(page.getByRole("list", { name: "API tokens" })).toBeVisible();
  await page.context().clearCookies();
  // The change reaches the page on its open stream, and the refetch is refused.
  await addNotesAgent();
  await fill(page, ADMIN);
  await press(page, "Sign in");
  await expect(page.getByRole("list", { name: "API tokens" })).toBeVisible();
  await page.getByRole("button", { name: "First admin" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in to Reins" })).toBeVisible();
});
