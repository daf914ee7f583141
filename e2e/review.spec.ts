import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { type ModelServer, type Reply, type SeenRequest, startModelServer } from "@/lib/testing/model-server";
import { createRepository, type TestRepository } from "@/lib/testing/repository";
import type { TestServer } from "@/lib/testing/server";
import { test } from "./browser-fixture";
import { button, card, expectAccessible, expectNoSidewaysScroll, leaveBy, press } from "./steps";

const LINES = Array.from({ length: 60 }, (_, index) => `export const n${index + 1} = ${index + 1};\n`).join("");

const FIRST = {
  "src/greet.ts": 'export function greet(name) {\n  return "Hi " + name;\n}\n',
  "src/numbers.ts": LINES.replace("n50 = 50", "n50 = 500"),
};

let server: TestServer;
let model: ModelServer;
let repository: TestRepository;
/** What the coder writes, each time that it is spoken to. */
let edits: Record<string, string>[];

function reply({ tools, messages }: SeenRequest): Reply {
  if (tools.includes("submit_review")) {
    return { toolCalls: [{ name: "submit_review", input: { verdict: "approve", notes: "It does what was asked." } }] };
  }
  if (messages.at(-1).role === "tool") {
    return { text: "Added a **greeting**." };
  }
  const files = Object.entries(edits.shift());
  return { toolCalls: files.map(([path, content]) => ({ name: "write_file", input: { path, content } })) };
}

test.beforeEach(async ({ server: started }) => {
  server = started;
  model = await startModelServer(reply);
  repository = createRepository({ "src/numbers.ts": LINES });
  edits = [FIRST];

  await server.api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url });
  for (const id of ["coder", "reviewer"]) {
    await server.api.put(`/agents/${id}`, { yaml: `id: ${id}\nllm: {provider: local, model: any}` });
  }
  const settings = { test_command: "grep Hi src/greet.ts", allow_unconfined_commands: true };
  await server.api.post("/projects", { id: "site", repository: repository.path, settings });
});

test.afterEach(() => model.close());

async function openProposal(page, settings = {}) {
  const goal = { title: "Add a greeting", objective: "Greet by name.", project_id: "site", agent_id: "coder" };
  const { id } = await server.api.post("/goals", { ...goal, settings });
  await server.api.post(`/goals/${id}/start`);
  const proposals = async () => (await server.api.get(`/proposals?goal_id=${id}`)).items;
  await expect.poll(proposals).not.toEqual([]);
  const proposal = (await proposals()).at(-1);
  await page.goto(`${server.url}/reviews/${proposal.id}`);
  return proposal;
}

async function approve(page) {
  await press(page, "Approve");
  await press(page, "Merge into main");
}

test("line comments go back as one batch, and the next revision shows what changed since", async ({ page }) => {
  edits.push({ "src/greet.ts": FIRST["src/greet.ts"].replace('"Hi "', '"Hi, "') });
  await openProposal(page, { require_tests: true });
  await expect(page.getByRole("list", { name: "Checks" })).toContainText("Exit code 0");
  const greet = card(page, "src/greet.ts");
  const numbers = card(page, "src/numbers.ts");
  await expect(greet.locator("span[style*=token-keyword]").first()).toContainText("export");

  await greet.locator("[data-column-number='1']").click();
  await expect(page.getByLabel("Comment on line 1")).toBeFocused();
  await greet.locator("[data-line='2']").hover();
  await press(greet, "Comment on this line");
  await expect(page.getByLabel("Comment on line 2")).toBeFocused();
  await page.keyboard.type("Put a comma after the greeting.");
  await expectAccessible(page);
  await press(greet, "Done");
  await press(numbers, "Comment on a line");
  await page.getByLabel("Line", { exact: true }).fill("3");
  await page.getByLabel("Comment", { exact: true }).fill("This one is fine.");
  await press(page, "Add comment");
  await expect(numbers.getByText("This one is fine.")).toBeVisible();
  await Promise.all([page.waitForResponse("**/markViewed"), numbers.getByLabel("Viewed").check()]);
  await Promise.all([page.waitForResponse("**/markViewed"), greet.getByLabel("Viewed").check()]);

  await page.reload();
  await expect(page.getByText("2 comments to send")).toBeVisible();
  await expect(page.getByText("2 viewed")).toBeVisible();
  await press(page, "Request changes");
  await page.getByLabel("Notes").fill("Nearly there.");
  await expectAccessible(page);
  await press(page, "Send to the agent");

  await leaveBy(page.getByRole("link", { name: "Open revision 2" }));
  const feedback = model.requests.at(-1).messages.findLast(({ role }) => role === "user").text;
  expect(feedback).toContain("Nearly there.\n\nsrc/greet.ts, line 2: Put a comma after the greeting.");
  await expect(button(page, "Changes since my last review")).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByRole("list", { name: "Reviews" })).toContainText("Put a comma after the greeting.");
  await expect(greet.locator("[data-line][data-line-type=change-addition]")).toHaveText([/"Hi, "/]);
  await expect(page.getByRole("article")).toHaveCount(1);
  await expectAccessible(page);

  await press(page, "All changes");
  await expect(numbers.getByLabel("Viewed")).toBeChecked();
  await expect(greet.getByLabel("Viewed")).not.toBeChecked();
  await approve(page);
  await expect(page.getByText("Merged into main")).toBeVisible();
  await expect(button(page, `Copy ${repository.git("rev-parse", "--short=7", "main")}`)).toBeVisible();
  expect(repository.git("show", "main:src/greet.ts")).toContain('"Hi, "');
});

test("a diff stays text, folds what is generated or large, and shows more on request", async ({ page }) => {
  const requested = new Set();
  page.on("request", (request) => requested.add(new URL(request.url()).origin));
  edits[0] = {
    "<img src=x>\u202e.html": "<script>alert(1)</script>\u2066\n",
    "a.lock": "pinned\n",
    "src/numbers.ts": FIRST["src/numbers.ts"],
    "table.csv": LINES.repeat(100),
  };
  await openProposal(page);
  await expect(page.getByText("No check was required")).toBeVisible();
  await expect(card(page, "<img src=x>⟨U+202E⟩.html")).toContainText("<script>alert(1)</script>⟨U+2066⟩");
  await expect(card(page, "a.lock").getByRole("button", { name: "Generated", expanded: false })).toBeVisible();

  await press(page, "Unified");
  await expect(page).toHaveURL(/layout=unified/);
  const numbers = card(page, "src/numbers.ts");
  await expect(numbers).not.toContainText("n20 = 20");
  await button(numbers, "Show more lines").first().click();
  await expect(numbers).toContainText("n20 = 20");

  await page.getByRole("navigation", { name: "Changed files" }).getByRole("button", { name: "table.csv" }).click();
  await expect(card(page, "table.csv").locator("[data-line='1']")).toBeInViewport();
  expect(await card(page, "table.csv").locator("[data-line]").count()).toBeLessThan(1000);
  expect([...requested]).toEqual([server.url]);
});

test("a rejected proposal lands nothing, and is found by its status", async ({ page }) => {
  const { commit, goal_id } = await openProposal(page);
  await press(page, "Reject");
  await press(page, `Reject ${commit.slice(0, 7)}`);
  await expect(page.getByText("Nothing of it reached main.")).toBeVisible();
  await expect(button(page, "Approve")).toBeHidden();
  expect(await server.api.get(`/goals/${goal_id}`)).toMatchObject({ status: "cancelled" });
  expect(repository.git("rev-list", "--count", "main")).toBe("1");

  await page.goto(`${server.url}/reviews?status=pending`);
  await expect(page.getByText("No proposal has this status")).toBeVisible();
  await press(page, "Rejected");
  await expect(page.getByRole("link", { name: "Add a greeting" })).toBeVisible();
  await expectAccessible(page);
});

test("a decision that comes too late says what happened, and keeps the notes", async ({ page }) => {
  const { id, commit } = await openProposal(page);
  await press(page, "Approve");
  await page.getByLabel("Notes").fill("Looks right.");
  await server.api.post(`/proposals/${id}/reject`, { commit });
  await press(page, "Merge into main");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("It has been rejected.");
  await expect(page.getByLabel("Notes")).toHaveValue("Looks right.");
});

test("a failed check shows its output, and cannot be approved", async ({ page }) => {
  edits[0] = { "notes.txt": "No greeting.\n" };
  await openProposal(page, { require_tests: true, max_auto_retries: 1 });
  await expect(page.getByText("A required check failed")).toBeVisible();
  await expect(page.getByLabel("Output of test")).toContainText("No such file");
  await expect(button(page, "Approve")).toBeHidden();
  await expectAccessible(page);
});

test("a landing that a person's file holds up gives the cause, and lands on Retry", async ({ page }) => {
  await openProposal(page);
  repository.write({ "src/greet.ts": "my own\n" });
  await approve(page);
  await expect(page.getByRole("status").filter({ hasText: "cannot merge into main" })).toContainText("src/greet.ts");
  await expectAccessible(page);
  const own = path.join(repository.path, "src/greet.ts");
  expect(readFileSync(own, "utf8")).toBe("my own\n");

  rmSync(own);
  await press(page, "Retry");
  await expect(page.getByText("Merged into main")).toBeVisible();
  expect(readFileSync(own, "utf8")).toBe(FIRST["src/greet.ts"]);
});

test("a conflicted proposal says so, and leads to its conflict", async ({ page }) => {
  const { id } = await openProposal(page);
  repository.commit({ "src/greet.ts": "someone else's\n" });
  await approve(page);
  await expect(page.getByText("It no longer merges into main")).toBeVisible();
  const { conflict_id } = await server.api.get(`/proposals/${id}`);
  await expect(page.locator(`[data-decision-bar] a[href="/conflicts/${conflict_id}"]`)).toBeVisible();
  await expect(button(page, "Approve")).toBeHidden();
});

test("a countdown runs, and Hold leaves the proposal for a person", async ({ page }) => {
  const { id } = await openProposal(page, { workspace_review_policy: "hybrid", reviewer_agent_id: "reviewer" });
  const timer = page.getByRole("timer").first();
  await expect(timer).toHaveText(/^[45]m \d+s$/);
  await expect(timer).not.toHaveText(await timer.innerText());
  await expect(page.getByRole("list", { name: "Reviews" })).toContainText("It does what was asked.");
  await expect(button(page, "Approve now")).toBeVisible();
  await expectAccessible(page);

  await press(page, "Hold");
  await expect(page.getByText("First admin stopped its countdown.")).toBeVisible();
  expect(await server.api.get(`/proposals/${id}`)).toMatchObject({ status: "pending", apply_at: null });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true, colorScheme: "dark" });

  test("a tap comments on a line, and the decision is under the thumb", async ({ page }) => {
    const { id } = await openProposal(page);
    await expect(button(page, "Approve")).toBeInViewport({ ratio: 1 });
    await button(page, "Files").tap();
    await page.getByRole("dialog").getByRole("button", { name: "numbers.ts" }).tap();
    const numbers = card(page, "src/numbers.ts");
    await expect(numbers.locator("[data-unified]")).toBeInViewport();
    await numbers.locator("[data-line='50'][data-line-type=change-deletion]").tap();
    await page.getByLabel("Comment on old line 50").fill("It was fifty.");
    await button(page, "Done").tap();
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);

    const { y, height } = await button(page, "Approve").boundingBox();
    expect(height).toBeGreaterThanOrEqual(44);
    expect(y).toBeGreaterThan(580);
    await button(page, "Approve").tap();
    await button(page, "Merge into main").tap();
    await expect(page.getByText("Merged into main")).toBeInViewport();
    const { reviews } = await server.api.get(`/proposals/${id}`);
    expect(reviews[0].comments).toEqual([{ path: "src/numbers.ts", side: "old", line: 50, body: "It was fifty." }]);
  });
});
