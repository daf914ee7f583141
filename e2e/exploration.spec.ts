import { expect } from "@playwright/test";
import { createRepository } from "@/lib/testing/repository";
import { call, test } from "./goal-fixture";
import {
  button,
  card,
  expectAccessible,
  expectNoSidewaysScroll,
  field,
  fill,
  follow,
  leaveBy,
  link,
  press,
} from "./steps";

const write = (path, content = "Hello\n") => call("write_file", { path, content });
const filesOn = (repository) => repository.git("ls-tree", "--name-only", "main").split("\n");

async function setUp(world) {
  const repository = createRepository();
  const price = { input_per_mtok: 1, output_per_mtok: 1 };
  await world.api.post("/projects", { id: "site", repository: repository.path });
  await world.api.patch("/providers/local", { prices: { any: price, other: price, slow: price } });
  return repository;
}

test("an experiment goes from a draft through Pick Winner, and a second picker is told", async ({ page, world }) => {
  const repository = await setUp(world);
  await world.agent("coder", ({ model, turn }) => {
    if (model === "slow") {
      return { text: "Thinking. ", interrupt: "stall" };
    }
    const summary = model === "any" ? "Greeted.\n\nConfidence: 80%" : "Greeted too.";
    return turn === 0 ? write("greeting.txt", `Hello from ${model}\n`) : { text: summary };
  });
  const forkOf = (number) => page.getByRole("group", { name: `Fork ${number}` });

  await page.goto(`${world.url}/goals/new`);
  await fill(page, { Title: "Greet people", Objective: "Add a greeting." });
  await page.getByRole("radio", { name: "Experiment" }).click();
  await press(page, "Add a fork");
  for (const [index, model] of ["", "other", "slow"].entries()) {
    await field(forkOf(index + 1), "Agent").selectOption("coder");
    await field(forkOf(index + 1), "Model").fill(model);
  }
  await leaveBy(button(page, "Save as draft"));
  await follow(page, "Edit");
  await expect(field(forkOf(2), "Model")).toHaveValue("other");
  await press(page, "Start");
  await follow(card(page, "A winner to pick"), "Compare Results");

  await expect(card(page, "Fork 1")).toContainText("80%");
  await expect(button(page, "Pick Winner")).toHaveCount(2);
  await expect(card(page, "Fork 2")).toContainText("Not stated");
  await expect(page.getByRole("row", { name: "greeting.txt" }).getByRole("img", { name: "Added" })).toHaveCount(2);
  await expect(card(page, "greeting.txt")).toContainText("Hello from other");
  await press(page, "Output");
  await expect(field(page, "Diff of the outputs")).toContainText("Greeted too.");
  await expectAccessible(page);

  const phone = await page.context().newPage();
  await phone.setViewportSize({ width: 375, height: 740 });
  await phone.goto(page.url());
  await expect(field(phone, "At a glance").getByRole("row", { name: "Fork 1" })).toContainText("80% sure");
  await press(card(phone, "Fork 1"), "Pick Winner");
  await expectNoSidewaysScroll(phone);

  await press(card(page, "Fork 2"), "Pick Winner");
  await expect(page.getByRole("dialog")).toContainText(/on main of site.*RejectedFork 1StoppedFork 3/);
  await fill(page, { Notes: "It reads better." });
  await press(page, "Pick Fork 2");
  await expect(page.getByText("It reads better.")).toBeVisible();
  await expect(page.getByText("Merged", { exact: true })).toBeVisible();
  await expect(card(page, "Fork 3")).toContainText("Cancelled");
  expect(repository.git("show", "main:greeting.txt")).toBe("Hello from other");

  await expect(phone.getByRole("alert").getByText("First admin picked Fork 2 first")).toBeVisible();
  await expect(button(phone, "Pick Fork 1")).toBeDisabled();
});

/** Writes two files and then hangs, unless it is told to write another. The other model writes one of its own. */
function twoFilesThenStall({ model, turn, messages }) {
  const asked = /Write (\S+)/.exec(messages.at(-1).text)?.[1];
  if (model === "other") {
    return turn === 0 ? write("other.txt") : { text: "Done my way." };
  }
  if (asked || messages.some(({ text }) => text.includes("added a constraint"))) {
    return asked ? write(asked) : { text: "Done." };
  }
  return turn < 2 ? write(`part-${turn + 1}.txt`) : { text: "Thinking. ", interrupt: "stall" };
}

test("a unit is redirected, forked from a step, and run again with another model", async ({ page, world }) => {
  const repository = await setUp(world);
  await world.agent("coder", twoFilesThenStall);
  const { id } = await world.open({ project_id: "site", agent_id: "coder" });
  const inspector = page.getByRole("complementary");
  const dialog = page.getByRole("dialog");
  const changedBy = async (index) =>
    (await world.api.get(`/proposals?goal_id=${id}`)).items.at(-1 - index)?.files.map(({ path }) => path);

  await test.step("a redirect goes on from the same files", async () => {
    await expect.poll(() => world.model.requests.length).toBe(3);
    await press(inspector, "Inject constraint");
    await expect(dialog).toContainText("of $20.00 is left");
    await fill(dialog, { Constraint: "Write redis.txt" });
    await leaveBy(button(dialog, "Redirect"));
    await expect.poll(() => changedBy(0)).toEqual(["part-1.txt", "part-2.txt", "redis.txt"]);
    await expect(button(inspector, "Run with different model")).toBeVisible();
  });

  await test.step("a replay shows each step's files, and forks from an inherited one", async () => {
    await follow(inspector, "Trajectory Replay");
    await expect(card(page, "redis.txt")).toBeVisible();
    await page.keyboard.press("[");
    await expect(card(page, "This step")).toContainText("write_file redis.txt");
    await field(page, "Step").fill("4");
    await press(page, "Browse");
    await page.keyboard.press("ArrowLeft");
    await expect(field(page, "Step")).toHaveValue("3");
    const steps = await world.api.get(`/runs/${/runs\/(\w+)/.exec(page.url())[1]}/trajectory`);
    await expect(page).toHaveURL(new RegExp(`step=${steps.items[2].id}`));
    await page.reload();
    await expect(card(page, "This step")).toContainText("Inherited from an earlier run");
    await expect(page.getByRole("list", { name: "Files" }).getByRole("listitem")).toHaveText([/README/, /part-1/]);
    await page.getByRole("button", { name: "part-1.txt Added" }).click();
    await expect(page.getByText("Hello", { exact: true })).toBeVisible();
    await expectAccessible(page);

    await press(page, "Fork from this step");
    await fill(dialog, { Constraint: "Write early.txt" });
    await leaveBy(button(dialog, "Start the fork"));
    await expect.poll(() => changedBy(1)).toEqual(["early.txt", "part-1.txt"]);
  });

  await test.step("the fork's review says that approving it is a pick, and the original can be kept", async () => {
    await follow(inspector, "Compare with Original");
    await follow(card(page, "Fork 1"), "Review");
    await expect(page.getByText("Approving it picks it as the winner")).toBeVisible();
    await press(page, "Approve");
    await expect(dialog).toContainText("RejectedOriginal");
    await press(dialog, "Go back");
    await leaveBy(link(page, "Compare with Original").first());
    await press(card(page, "Original"), "Pick Winner");
    await press(dialog, "Pick Original");
    await expect(page.getByText("Merged", { exact: true })).toBeVisible();
  });

  await test.step("a counterfactual starts from the old base on a raised budget, and does not land", async () => {
    await follow(card(page, "Original"), "Original");
    await press(inspector, "Run with different model");
    await dialog.getByText("Raise the budget").click();
    await fill(dialog, { Model: "other", "Goal budget (USD)": "25" });
    await leaveBy(button(dialog, "Start the fork"));
    await expect.poll(() => changedBy(2)).toEqual(["other.txt"]);
    await follow(inspector, "Compare with Original");
    await expect(field(page, "Forks").getByRole("article").last()).toContainText("Done my way.");
    await expect(card(page, "other.txt")).toBeVisible();
    expect(await world.api.get(`/goals/${id}`)).toMatchObject({ status: "waiting", budget: { max_cost_usd: 25 } });
    expect(filesOn(repository)).toEqual(["README.md", "part-1.txt", "part-2.txt", "redis.txt"]);
  });
});
