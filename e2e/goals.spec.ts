import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import path from "node:path";
import { expect } from "@playwright/test";
import { createRepository } from "@/lib/testing/repository";
import { call, test } from "./goal-fixture";
import { button, card, expectAccessible, field, fill, leaveBy, press } from "./steps";

const timelineOf = (page) => page.getByRole("region", { name: "Timeline" });
const stalls = () => ({ text: "Reading the code first. ", interrupt: "stall" });

const writes = ({ messages }) => {
  const name = messages[0].text.match(/Your task: (\w+)/)?.[1] ?? "greeting";
  return messages.at(-1).role === "tool"
    ? { text: `Wrote ${name}.` }
    : call("write_file", { path: `${name}.txt`, content: "Hello\n" });
};

async function addProject(world) {
  const repository = createRepository();
  await world.api.post("/projects", { id: "site", repository: repository.path });
  return repository;
}

/** A way to the server that can be cut, with every open connection, while the server goes on. */
async function startCable(url) {
  const sockets = new Set();
  let isCut = false;
  const relay = createServer((near) => {
    const far = connect(new URL(url).port, "127.0.0.1");
    for (const socket of [near, far]) {
      sockets.add(socket.on("error", () => socket.destroy()));
    }
    near.pipe(far).pipe(near);
    cut(isCut);
  }).unref();
  function cut(now) {
    isCut = now;
    for (const socket of now ? sockets : []) {
      socket.destroy();
    }
  }
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${relay.address().port}`, cut };
}

test("the timeline catches up across a dropped connection, with no gap and no duplicate", async ({ page, world }) => {
  const watching = page.waitForResponse((response) => response.request().postData()?.includes('"stream":"goal'));
  await world.agent("coder", () => watching.then(stalls));
  const { id } = await world.open({ agent_id: "coder" });
  await expect(timelineOf(page).getByText("Reading the code first.")).toBeVisible();
  const cable = await startCable(world.url);
  await page.goto(`${cable.url}/goals/${id}`);
  const advise = (number) =>
    world.api.post(`/goals/${id}/signals`, { feedback: `Note ${number}`, severity: "advisory" });
  await advise(1);
  await expect(timelineOf(page).getByText("Note 1")).toBeVisible();
  const held = (await world.api.get(`/goals/${id}/events`)).items.at(-1).seq;

  cable.cut(true);
  await expect(page.getByText("Reconnecting")).toBeVisible();
  const cursors = [];
  page.on("request", (request) => {
    if (request.url().endsWith("/goals/events")) {
      cursors.push(Number(request.postDataJSON().json.cursor));
    }
  });
  for (let number = 2; number <= 120; number += 1) {
    await advise(number);
  }
  cable.cut(false);

  await expect(timelineOf(page).getByText("Note 120")).toBeVisible();
  await page.mouse.wheel(0, 10_000);
  await expect(timelineOf(page).getByText("Note 120")).toBeInViewport();
  expect(Math.min(...cursors)).toBe(held);
  // Created, started, the agent's start, and two beats for each signal.
  await expect(timelineOf(page).getByRole("listitem").last()).toHaveAttribute("aria-setsize", String(3 + 2 * 120));

  await field(page, "Events").hover();
  await page.mouse.wheel(0, -100_000);
  await expect(
    timelineOf(page)
      .getByText(/^Note \d+$/)
      .first(),
  ).toHaveText("Note 1");
  await advise(121);
  await expect(timelineOf(page).getByRole("listitem").last()).toHaveAttribute("aria-setsize", String(3 + 2 * 121));
  await expect(timelineOf(page).getByText("created the goal")).toBeInViewport();
  await press(page, "Latest");
  await expect(timelineOf(page).getByText("Note 121")).toBeInViewport();
  cable.cut(true);
});

test("a goal written in the form asks a question through the inbox, and ends with its text", async ({
  page,
  world,
}) => {
  await page.goto(world.url);
  await expect(page.getByRole("link", { name: "Open the set-up guide" })).toHaveAttribute("href", "/welcome");
  await world.agent("writer", ({ turn, messages }) =>
    turn === 0 ? call("ask_human", { question: "Which language?" }) : { text: `Written in ${messages.at(-1).text}` },
  );
  await page.goto(`${world.url}/goals/new`);
  await fill(page, { Title: "Greet people", Objective: "Write a greeting.", "Goal budget (USD)": "2" });
  await expectAccessible(page);
  await press(page, "Start");
  await expect(card(page, "An agent has a question")).toContainText("Which language?");

  await leaveBy(page.getByRole("link", { name: /^Inbox/ }));
  await expect(page.getByRole("list", { name: "Decisions" })).toContainText("Which language?");
  await expectAccessible(page);
  await leaveBy(page.getByRole("link", { name: "Answer: Greet people" }));
  await fill(page, { "Your answer": "Welsh" });
  await expectAccessible(page);
  await press(page, "Answer");

  await expect(page.getByRole("figure", { name: "Result" })).toContainText("Welsh");
  await expect(page.getByText("of $2.00")).toBeVisible();
  await timelineOf(page).getByRole("button", { name: "started work" }).click();
  await expect(field(page, "What the agent was told")).toContainText("Write a greeting.");
  await expectAccessible(page);
});

test("feedback gets a decision, and Cancel asks first", async ({ page, world }) => {
  await world.agent("coder", stalls);
  const { id } = await world.open({ agent_id: "coder" });
  await fill(page, { "Your feedback": "Use a table instead." });
  await field(page, "Fresh start").check();
  await press(page, "Send feedback");
  await expect(timelineOf(page)).toContainText(
    /Steering received.*Use a table instead.*Steering decision.*Fresh dispatch/s,
  );

  await press(page, "Cancel");
  await expectAccessible(page);
  await press(page, "Go back");
  expect((await world.api.get(`/goals/${id}`)).status).toBe("running");
  await press(page, "Cancel");
  await press(page, "Cancel the goal");
  await expect(timelineOf(page)).toContainText("First admin cancelled the goal");
  await expect(button(page, "Send feedback")).toBeHidden();

  await page.goto(`${world.url}/goals?status=running`);
  await expect(page.getByText("No running goals")).toBeVisible();
  await press(page, "Cancelled");
  await expect(page).toHaveURL(/status=cancelled/);
  await expect(page.getByRole("link", { name: "Greet people" })).toBeVisible();
  await expectAccessible(page);
});

test("a blocked unit is retried with a note and another agent", async ({ page, world }) => {
  await world.agent("broken", () => ({ status: 400, message: "The model is gone." }));
  await world.agent("spare", () => ({ text: "Done by the spare." }));
  await world.open({ agent_id: "broken", settings: { max_auto_retries: 1 } });
  await page.goto(world.url);
  await expect(page.getByRole("list", { name: "Blocked Explorations" })).toContainText("The model is gone.");
  await leaveBy(page.getByRole("link", { name: "Unblock: Greet people" }));
  await expect(card(page, "Blocked")).toContainText("The retry budget of 1 attempt is spent.");
  await expectAccessible(page);

  await press(page, "Retry");
  const dialog = page.getByRole("dialog");
  await fill(dialog, { Note: "Keep it short." });
  await field(dialog, "Agent").selectOption("spare");
  await press(dialog, "Retry");
  await expect(page.getByRole("figure", { name: "Result" })).toHaveText("Done by the spare.");
  expect(world.model.requests.at(-1).messages.at(-1).text).toContain("Keep it short.");
});

test("work that a budget stopped goes on once the budget is raised", async ({ page, world }) => {
  await world.agent("writer", () => ({ text: "Hello.", usage: null }));
  await world.open({ agent_id: "writer", budget: { max_cost_usd: 0 } });
  await press(page, "Raise the budget and continue");
  await fill(page, { "Goal budget (USD)": "1" });
  await press(page, "Raise and continue");
  await expect(page.getByRole("figure", { name: "Result" })).toHaveText("Hello.");
  await expect(page.getByText("Cost unknown")).toBeVisible();
});

test("task proposals are approved together, and a held landing is retried", async ({ page, world }) => {
  const repository = await addProject(world);
  await world.agent("coder", writes);
  const tasks = ["first", "second"].map((id) => ({ id, agent_id: "coder", prompt: "Write it." }));
  const { id } = await world.open({ project_id: "site", tasks });
  await press(page, "Approve together");
  for (const { commit } of (await world.api.get(`/proposals?goal_id=${id}`)).items) {
    await expect(page.getByRole("dialog")).toContainText(commit.slice(0, 7));
  }
  await expectAccessible(page);
  await press(page, "Approve 2 commits");

  await expect(page.getByRole("link", { name: "Review: Greet people" })).toBeVisible();
  repository.write({ "first.txt": "Not committed\n" });
  const [combined] = (await world.api.get(`/proposals?goal_id=${id}`)).items;
  await world.api.post(`/proposals/${combined.id}/approve`, { commit: combined.commit });
  await expect(card(page, "Approved, but it cannot land yet")).toContainText("first.txt");
  rmSync(path.join(repository.path, "first.txt"));
  await press(page, "Retry");
  const outcome = page.getByRole("status").filter({ hasText: "Merged into main" });
  await expect(outcome).toBeVisible();
  await expect(outcome).toContainText(repository.git("rev-parse", "--short=7", "HEAD"));
});

test("a unit is paused and resumed, and its goal's settings are changed on the way", async ({ page, world }) => {
  await addProject(world);
  await world.agent("coder", stalls);
  const { id } = await world.open({ project_id: "site", agent_id: "coder" });
  await press(page, "Pause");
  await press(page, "Budget and settings");
  await fill(page, { "Goal time limit": "90 min" });
  await page.getByRole("dialog").getByText("Gates and settings").click();
  await fill(page, { "Tasks at once": "2" });
  await press(page, "Save");
  await expect(timelineOf(page)).toContainText("set max_duration_ms = 5400000, max_concurrency = 2");
  await press(card(page, "Paused"), "Resume");
  await expect(button(page, "Pause")).toBeVisible();
  expect((await world.api.get(`/goals/${id}`)).root.status).toBe("running");
});

test("a model's text stays readable when its renderer cannot be loaded", async ({ page, world }) => {
  await world.agent("writer", () => call("ask_human", { question: "Which **language**?" }));
  const { id } = await world.api.post("/goals", { title: "Greet", objective: "Greet.", agent_id: "writer" });
  await page.route("**/_next/static/**/*.js", async (route) => {
    const response = await route.fetch();
    await ((await response.text()).includes("micromarkExtensions") ? route.abort() : route.fulfill({ response }));
  });
  await page.goto(`${world.url}/goals/${id}`);
  await press(page, "Start");
  await expect(card(page, "An agent has a question")).toContainText("Which **language**?");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a page whose live stream opens late misses nothing that happened before", async ({ page, world }) => {
  const late = Promise.withResolvers();
  await page.route("**/live/watch", (route) => late.promise.then(() => route.continue()));
  await world.agent("writer", () => ({ text: "Hello." }));
  await page.goto(`${world.url}/goals`);
  await expect(page.getByText("No goals yet")).toBeVisible();
  await world.api.post("/goals", { title: "Greet", objective: "Greet.", agent_id: "writer" });
  late.resolve();
  await expect(page.getByRole("link", { name: "Greet" })).toBeVisible();
});

test("Hold in the inbox stops a countdown", async ({ page, world }) => {
  await addProject(world);
  await world.agent("coder", writes);
  await world.agent("reviewer", () => call("submit_review", { verdict: "approve" }));
  const settings = { workspace_review_policy: "hybrid", reviewer_agent_id: "reviewer" };
  await world.open({ project_id: "site", agent_id: "coder", settings });
  await expect(card(page, "Counting down").getByRole("timer")).toBeVisible();
  await page.goto(world.url);
  await press(page, "Hold: Greet people");
  await expect(page.getByRole("list", { name: "Decisions" })).toContainText("First admin stopped its countdown.");
  await expect(page.getByRole("timer")).toBeHidden();
});
