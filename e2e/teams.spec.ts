import { expect } from "@playwright/test";
import { call, test } from "./goal-fixture";
import { button, expectAccessible, expectNoSidewaysScroll, field, fill, leaveBy, press } from "./steps";

const BUDGET = { max_cost_usd: 0.25, max_duration_ms: 120000 };

const TASKS = [
  {
    id: "draft",
    title: "Draft action plan",
    agent_id: "notes-assistant",
    prompt: "Turn the notes into a plan.",
    depends_on: [],
    budget: BUDGET,
  },
  {
    id: "review",
    title: "Check the draft",
    agent_id: "notes-reviewer",
    prompt: "Flag invented owners.",
    depends_on: ["draft"],
    budget: BUDGET,
  },
];

const nodeOf = (page, title) => page.locator(".react-flow__node").filter({ hasText: title });

async function beginTeam(page, world) {
  await world.agent("notes-assistant", () => ({ text: "Send the draft on Tuesday." }));
  await world.agent("notes-reviewer", ({ messages }) => ({
    text: messages[0].text.includes("on Tuesday") ? "Nothing is invented." : "There is no draft.",
  }));
  await page.goto(`${world.url}/goals`);
  await leaveBy(page.getByRole("link", { name: "Goal teams" }));
  await fill(page, { Title: "Plan from notes", Objective: "Draft a plan, then check it." });
  await fill(page, { "Goal budget (USD)": "0.5", "Goal time limit": "5m" });
}

async function addTask(page, { id, title, agent_id, prompt }) {
  await press(page, "Add task");
  await fill(page, { "Task id": id, "Task title": title, Prompt: prompt });
  await fill(page, { "Task budget (USD)": "0.25", "Task time limit": "2m" });
  await field(page, "Agent").selectOption(agent_id);
}

async function savedTasks(page, world) {
  await press(page, "Save as draft");
  await expect(page.getByText("This is a draft")).toBeVisible();
  return (await world.api.get(new URL(page.url()).pathname)).draft.tasks;
}

test("the draft-then-review team is drawn, saved as a draft, and then run", async ({ page, world }) => {
  await beginTeam(page, world);
  await addTask(page, TASKS[0]);
  await addTask(page, TASKS[1]);
  await press(page, "Add task");
  await press(page, "Save as draft");
  await expect(page.getByText('Task "task-3", prompt: Give it some text.')).toBeVisible();
  await press(page, "Delete task");
  await expect(page.locator(".react-flow__node")).toHaveCount(2);
  await nodeOf(page, "Draft action plan").locator(".source").dragTo(nodeOf(page, "Check the draft").locator(".target"));
  await page.locator(".react-flow__edge").click({ force: true });
  await press(page, "Remove dependency");
  await expect(page.locator(".react-flow__edge")).toHaveCount(0);
  await nodeOf(page, "Check the draft").getByRole("button").click();
  await field(page, "Depends on").selectOption("Draft action plan");
  await expect(page.locator(".react-flow__edge")).toHaveCount(1);
  await expectAccessible(page);

  expect(await savedTasks(page, world)).toEqual(TASKS);
  expect(world.model.requests).toEqual([]);
  const placeOf = (title) => nodeOf(page, title).evaluate((node) => node.style.transform);
  const before = await placeOf("Check the draft");
  await press(page, "Start");
  await expect(nodeOf(page, "Check the draft")).toContainText("Nothing is invented.");
  expect(await placeOf("Check the draft")).toBe(before);

  await nodeOf(page, "Check the draft").getByRole("button").click();
  await expect(page).toHaveURL(/unit=/);
  await expect(page.getByRole("complementary", { name: "Check the draft" })).toContainText("Flag invented owners.");
  await expect(field(page, "Events")).toContainText("on Tuesday");
  await press(page, "Dependencies");
  await expect(field(page, "Task graph").locator(".react-flow__edge")).toHaveCount(1);
  await field(page, "Selected task only").click();
  await expect(field(page, "Events")).not.toContainText("on Tuesday");
  await expectAccessible(page);
});

test("pasted JSON names a fault at its line, and a draft can be edited on a phone", async ({ page, world }) => {
  await beginTeam(page, world);
  await press(page, "JSON");
  const json = page.getByRole("textbox", { name: "Task JSON" });
  await json.fill(JSON.stringify(TASKS, null, 2).replace('"notes-reviewer"', '"notes-reviewr"'));
  await expect(page.getByText(/Line 16: .*Task "review".*Did you mean "notes-reviewer"/)).toBeVisible();
  await expectAccessible(page);
  await json.fill(JSON.stringify(TASKS, null, 2));
  expect(await savedTasks(page, world)).toEqual(TASKS);

  await page.setViewportSize({ width: 375, height: 800 });
  await leaveBy(page.getByRole("link", { name: "Edit" }));
  await field(page, "Depends on").selectOption("Check the draft");
  await press(page, "Save as draft");
  await expect(page.getByText("in a cycle: draft → review → draft")).toBeVisible();
  await press(page, "Stop depending on Check the draft");
  await fill(page, { "Task id": "outline" });
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);
  expect(await savedTasks(page, world)).toMatchObject([{ id: "outline" }, { depends_on: ["outline"] }]);
});

test("a plan that waits for a person runs as it was edited", async ({ page, world }) => {
  const tasks = ["write", "spare"].map((id) => ({ id, prompt: `Do the ${id} part.` }));
  await world.agent("planner", () => call("submit_plan", { tasks }));
  await world.agent("worker", ({ messages }) => ({ text: messages[0].text.match(/Do the .*/)[0] }));
  const settings = { planner_agent_id: "planner", worker_agent_id: "worker", review_plan: true };
  const { id } = await world.open({ plan: true, settings });

  await fill(page, { Prompt: "Do the part in Welsh." });
  const placeOfSpare = () => nodeOf(page, "spare").evaluate((node) => node.style.transform);
  const laidOut = await placeOfSpare();
  await nodeOf(page, "spare").dragTo(page.getByRole("article").locator(".react-flow__pane"), {
    targetPosition: { x: 150, y: 80 },
    steps: 5,
  });
  expect(await placeOfSpare()).not.toBe(laidOut);
  await press(page, "Auto-layout");
  await expect.poll(placeOfSpare).toBe(laidOut);
  await nodeOf(page, "spare").getByRole("button").click();
  await press(page, "Delete task");
  await expectAccessible(page);
  await press(page, "Start the plan");
  await expect(page.getByRole("figure", { name: "Result" })).toContainText("Do the part in Welsh.");
  await expect(button(page, "Start the plan")).toBeHidden();
  expect((await world.api.get(`/goals/${id}`)).units.map(({ key }) => key)).toEqual(["goal", "write"]);
});
