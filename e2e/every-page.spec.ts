import { readdirSync, readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { type ModelServer, startModelServer } from "@/lib/testing/model-server";
import { startServer, type TestServer } from "@/lib/testing/server";
import { patient, test } from "./browser-fixture";
import { axeFor, button, createFirstAdmin, field, loseSession, press } from "./steps";

const DESK = { width: 1440, height: 900 };
const PHONE = { width: 375, height: 812 };

const MARKUP = "<img src=/pixel.png onerror=alert(1)>";
const TITLE = `=1+1 ${MARKUP} ${"w".repeat(100)}`;
const FILE = "<img src=pixel.png onerror=alert(1)>.md";
const REPLY = `${MARKUP}\n\n![Pixel](/pixel.png) [Press](javascript:alert(1))\n\n<script>alert(1)</script>`;

const routes = readdirSync("app", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => `/${file}`.replace(/\/\(\w+\)|\/page\.tsx/g, "") || "/");

let server: TestServer;
let model: ModelServer;
let page: Page;
let ids: Record<string, string>;

const faults: string[] = [];

const itemsOf = async (route) => (await server.api.get(route)).items;

async function firstOf(route) {
  await expect.poll(() => itemsOf(route), { intervals: [100] }).not.toHaveLength(0);
  return (await itemsOf(route))[0];
}

const pendingOf = (goal) => firstOf(`/proposals?goal_id=${goal.id}&status=pending`);
const approve = ({ id, commit }, notes?) => server.api.post(`/proposals/${id}/approve`, { commit, notes });

async function playSample() {
  const { goal_id } = await server.api.post("/sample");
  await server.api.patch("/projects/sample", { settings: { allow_unconfined_commands: true } });
  if (!(await server.api.get("/instance")).sandbox.available) {
    await server.api.post(`/questions/${(await firstOf("/questions?status=open")).id}/answer`, { allow: true });
  }
  const goals = await itemsOf("/goals");
  const titled = (start) => goals.find(({ title }) => title.startsWith(start));
  const [forks, ...rivals] = ["Try three", "Add plural", "Add capitalize"].map(titled);
  await Promise.all([forks, ...rivals].map(({ id }) => server.api.post(`/goals/${id}/start`)));
  for (const proposal of await Promise.all(rivals.map(pendingOf))) {
    await approve(proposal);
  }
  const fix = await pendingOf({ id: goal_id });
  await pendingOf(forks);
  return {
    goal: goal_id,
    forks: forks.id,
    draft: titled("Write release notes").id,
    review: fix.id,
    run: fix.run_ids[0],
    conflict: (await firstOf("/conflicts?project_id=sample")).id,
    check: (await firstOf("/regression-checks")).id,
    change: (await firstOf("/undo/changes")).id,
  };
}

/** A goal whose title, reply, file name and diff are all markup, beside a real provider's price. */
async function playMarkup() {
  const prices = { any: { input_per_mtok: 300, output_per_mtok: 1500 } };
  await server.api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url, prices });
  const yaml = `id: marker\nname: "${MARKUP}"\nllm: {provider: local, model: any, max_tokens: 100}\nmax_daily_cost_usd: 10`;
  await server.api.put("/agents/marker", { yaml });
  const goal = await server.api.post("/goals", {
    title: TITLE,
    objective: REPLY,
    project_id: "sample",
    agent_id: "marker",
  });
  await server.api.post(`/goals/${goal.id}/start`);
  const proposal = await pendingOf(goal);
  await approve(proposal, REPLY);
  await firstOf(`/proposals?goal_id=${goal.id}&status=applied`);
  return { markupGoal: goal.id, markupReview: proposal.id, markupRun: proposal.run_ids[0] };
}

/** Opens a page, and waits until it has all that it asked for but its live stream. */
async function open(address) {
  await page.goto(new URL(address, server.url).href);
  await settle();
}

const inFlight = new Set();

async function settle() {
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await expect(page).toHaveTitle(/./);
  await expect(async () => {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    expect(await page.getByRole("status", { name: "Loading" }).count()).toBe(0);
    expect(inFlight.size).toBe(0);
  }).toPass({ intervals: [25], timeout: 20_000 });
}

/** At a desk in each theme, and then on a phone, all in one load. */
async function inspect(address) {
  await open(address);
  await expect(page.getByText(/This could not be loaded|There is no page here/)).toHaveCount(0);
  for (const [viewport, colorScheme] of [
    [DESK, "light"],
    [DESK, "dark"],
    [PHONE, "dark"],
  ] as const) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await settle();
    const axe = axeFor(page);
    const isRecolouring = viewport === DESK && colorScheme === "dark";
    const { violations } = await (isRecolouring
      ? axe.withRules(["color-contrast", "link-in-text-block"])
      : axe
    ).analyze();
    for (const { id, nodes } of violations.filter(({ impact }) => impact === "serious" || impact === "critical")) {
      faults.push(...nodes.map(({ html }) => `${address}, ${colorScheme}, ${viewport.width}: ${id}: ${html}`));
    }
  }
  if ((await page.evaluate(() => document.documentElement.scrollWidth)) > PHONE.width) {
    faults.push(`${address} scrolls sideways`);
  }
  await page.setViewportSize(DESK);
  await page.emulateMedia({ colorScheme: "light" });
}

test.beforeAll(async ({ browser }) => {
  const write = { toolCalls: [{ name: "write_file", input: { path: FILE, content: REPLY } }] };
  model = await startModelServer(({ messages }) => (messages.at(-1).role === "user" ? write : { text: REPLY }));
  server = await startServer();
  page = await patient(await browser.newContext({ reducedMotion: "reduce", viewport: DESK })).newPage();
  page.on("pageerror", (error) => faults.push(`${page.url()} threw: ${error.message}`));
  page.on("dialog", (dialog) => {
    faults.push(`${page.url()} ran a script`);
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    if (request.url().includes("pixel.png")) {
      faults.push(`${page.url()} fetched an image`);
    }
    if (request.isNavigationRequest()) {
      inFlight.clear();
    } else if (!/\/live\/|_rsc=/.test(request.url())) {
      inFlight.add(request);
    }
  });
  page.on("requestfinished", (request) => inFlight.delete(request));
  page.on("requestfailed", (request) => inFlight.delete(request));
  await inspect(server.setupLink);
  await createFirstAdmin(page, MARKUP);
  ids = { ...(await playSample()), ...(await playMarkup()) };
});

test.afterEach(() => expect(faults.splice(0)).toEqual([]));

test.afterAll(async () => {
  await page.context().close();
  await server.stop();
  await model.close();
});

test("the audit is filtered through its address, and exports what it shows", async () => {
  await open("/audit");
  const rows = page.getByRole("list", { name: "Actions" }).getByRole("listitem");
  await field(page, "Kind of action").selectOption("Reviews");
  await expect(rows).toHaveCount(3);
  await rows.first().getByRole("button", { name: TITLE }).click();
  await expect(page).toHaveURL(`${server.url}/audit?kind=proposal.reviewed&goal_id=${ids.markupGoal}`);
  await page.reload();
  await expect(rows).toHaveText([/approved a proposal.*API/s]);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  const lines = readFileSync(await (await download).path(), "utf8").trimEnd();
  expect(lines.split("\r\n")).toEqual([expect.stringContaining("actor_name"), expect.stringContaining(`"'${TITLE}"`)]);

  await field(page, "To").fill("2020-01-01");
  await expect(page.getByText("No action matches")).toBeVisible();
  await field(page, "To").fill("");
  await rows.getByRole("link").click();
  await expect(page).toHaveURL(`${server.url}/reviews/${ids.markupReview}`);
});

test("insights chart the sample by agent and by model, with a table for each chart", async () => {
  await open("/insights");
  const table = (name) => page.getByRole("table", { name, exact: true });
  await expect(table("Acceptance").getByRole("row", { name: "sample-coder" })).toContainText("100%2 of 2");
  await expect(table("Causes of failure")).toContainText("Acceptance check");
  await expect(table("Spend against caps")).toContainText("marker, today");
  await expect(page.locator("figure .recharts-bar-rectangle path").first()).toBeVisible();
  await press(page, "Model");
  await press(page, "Tables");
  await expect(table("Cost per landed change").getByRole("row", { name: "local/any" })).toContainText(/\$0\.\d*[1-9]/);
  await expect(page).toHaveURL(/by=model&view=tables/);
  await expect(button(page, "30 days")).toHaveAttribute("aria-pressed", "true");
});

test("markup in a title, a name, a reply, a file's name or a diff is shown, and does nothing", async () => {
  const { markupGoal, markupReview, markupRun } = ids;
  for (const address of [`/goals/${markupGoal}`, `/runs/${markupRun}`, `/reviews/${markupReview}`]) {
    await inspect(address);
    await expect(page.getByRole("main")).toContainText(MARKUP);
    await expect(page.locator('main :is(img[src*=pixel], script, a[href^="javascript:"])')).toHaveCount(0);
  }
  await expect(page.getByRole("main")).toContainText(FILE);
});

test("no page has a serious axe finding in either theme, or scrolls sideways on a phone @long", async () => {
  test.setTimeout(300_000);
  const plain = (...addresses) => Object.fromEntries(addresses.map((address) => [address, [address]]));
  const tabs = ["models", "projects", "people", "tools", "tokens", "webhooks", "workers", "instance"];
  const signedIn = {
    ...plain("/", "/welcome", "/goals", "/goals/new", "/reviews", "/branches", "/agents", "/agents/new", "/releases"),
    ...plain("/regression-checks", "/runs", "/undo", "/undo/new", "/insights", "/audit", "/api-reference"),
    ...plain("/account", "/phone"),
    "/goals/[id]": [`/goals/${ids.forks}`],
    "/goals/[id]/compare": [`/goals/${ids.forks}/compare`],
    "/goals/[id]/edit": [`/goals/${ids.draft}/edit`],
    "/reviews/[id]": [`/reviews/${ids.review}`],
    "/conflicts/[id]": [`/conflicts/${ids.conflict}`],
    "/conflicts/[id]/resolve": [`/conflicts/${ids.conflict}/resolve`],
    "/agents/[id]": ["", "?view=yaml", "?tab=revisions"].map((query) => `/agents/sample-coder${query}`),
    "/releases/[id]": ["/releases/sample-triager"],
    "/regression-checks/[id]": [`/regression-checks/${ids.check}`],
    "/runs/[id]": [`/runs/${ids.run}`],
    "/runs/[id]/replay": [`/runs/${ids.run}/replay`],
    "/undo/[id]": [`/undo/${ids.change}`],
    "/settings": tabs.map((tab) => `/settings?tab=${tab}`),
    "/settings/projects/[id]": ["/settings/projects/sample"],
  };
  const invitation = await server.api.post("/invitations", { email: "new@example.com", roles: ["member"] });
  const admin = (await itemsOf("/people")).find(({ name }) => name === MARKUP);
  const reset = await server.api.post(`/people/${admin.id}/reset-link`);
  const signedOut = { ...plain("/sign-in"), "/join": [invitation.url], "/reset-password": [reset.url] };
  // The set-up page works once, so it was inspected on the way in.
  expect(["/setup", ...Object.keys({ ...signedIn, ...signedOut })].sort()).toEqual(routes.sort());

  for (const address of Object.values(signedIn).flat()) {
    await inspect(address);
  }
  await loseSession(page);
  for (const address of Object.values(signedOut).flat()) {
    await inspect(address);
  }
});
