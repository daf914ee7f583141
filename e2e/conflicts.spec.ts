import { readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { test } from "./landing-fixture";
import { button, expectAccessible, expectNoSidewaysScroll, field, fill, follow, press } from "./steps";

const FILE = "greeting.txt";

const confirm = (page, name) => press(page.getByRole("dialog"), name);
const bytesOf = (repository, name) => readFileSync(path.join(repository.path, name), "latin1");

async function approveResult(page, branch) {
  await follow(page, "Open the result");
  await press(page, "Approve");
  await press(page, `Merge into ${branch}`);
  await expect(page.getByText(`Merged into ${branch}`)).toBeVisible();
}

test("Reconcile waits for an agent to be chosen, and its result meets the gate", async ({ page, world, site }) => {
  await site.create({ [FILE]: "Hi\n" }, { target: "candidate" });
  const winner = await site.propose("Say hello", { [FILE]: "Hello\n" });
  const loser = await site.propose("Say welcome", { [FILE]: "Welcome\n" });
  await site.writer("mender", { [FILE]: "Hello and welcome\n" });
  await site.approve(winner);
  await site.approve(loser);
  await page.goto(`${world.url}/branches`);
  await follow(page, "Say welcome");
  await expect(page.getByRole("heading", { name: "Candidate Conflict" })).toBeVisible();
  await expect(page.getByRole("article")).toContainText("Welcome");
  await page.getByRole("tab", { name: "The branch" }).click();
  await expect(page.getByRole("article")).toContainText("Hello");
  await expectAccessible(page);

  await press(page, "Reconcile");
  await fill(page, { Notes: "Keep both words." });
  await confirm(page, "Reconcile");
  await expect(page.getByText("First admin chose Reconcile")).toBeVisible();
  await expect(button(page, "Restart")).toBeHidden();
  await follow(page, "Open the goal");
  await press(page.getByRole("complementary"), "Start");
  await field(page, "Agent").selectOption("mender");
  await confirm(page, "Start");
  await follow(page, "the conflict");
  await approveResult(page, "the candidate branch");

  expect(world.model.requests.at(-1).system).toContain("You play mender");
  expect(world.model.requests.at(-1).messages[0].text).toContain("Keep both words.");
});

test("Restart does the work again from the moved target, with the notes", async ({ page, world, site }) => {
  const repository = await site.create({ [FILE]: "Hi\n" });
  const loser = await site.propose("Say welcome", (brief) => ({
    [FILE]: brief.includes("Add to theirs.") ? "Hello\nWelcome\n" : "Welcome\n",
  }));
  repository.commit({ [FILE]: "Hello\n" });
  await site.approve(loser);
  await page.goto(`${world.url}/goals/${loser.goal_id}`);
  await expect(page.getByRole("article", { name: "Conflict with main" })).toContainText(FILE);
  await expect(button(page, "Retry")).toBeHidden();
  await follow(page, "Choose a way forward");

  await press(page, "Restart");
  await fill(page, { Notes: "Add to theirs." });
  await confirm(page, "Reject and restart");
  await expect(page.getByText("First admin chose Restart")).toBeVisible();
  await expectAccessible(page);
  await approveResult(page, "main");

  expect(bytesOf(repository, FILE)).toBe("Hello\nWelcome\n");
});

test("Resolve manually settles hunks, keeps a draft and changes no other byte", async ({ page, world, site }) => {
  const MIDDLE = ["one", "two", "three", "four", "five"];
  const version = (first, middle, last) => [first, ...MIDDLE, middle, ...MIDDLE, last].join("\r\n");
  const repository = await site.create({ [FILE]: version("a", "b", "c") });
  const loser = await site.propose("Say welcome", { [FILE]: version("our a", "our b", "our c") });
  repository.commit({ [FILE]: version("their a", "their b", "their c") });
  await page.goto(`${world.url}/conflicts/${(await site.approve(loser)).conflict_id}`);
  await follow(page, "Resolve manually");
  await expect(page.getByText("Conflict 1 of 3")).toBeVisible();
  await expect(field(page, "Branch")).toContainText("their a");
  await expect(field(page, "Proposal")).toContainText("our a");
  await expectAccessible(page);

  await press(page, "Previous conflict");
  await press(page, "Take both");
  await press(page, "Take the branch's");
  await expect(button(page, "Resolve")).toBeDisabled();
  await page.reload();
  await expect(page.getByText("Conflict 1 of 1")).toBeVisible();
  await press(page, "Take the proposal's");
  await field(page, "Result").press("ControlOrMeta+End");
  await page.keyboard.press("Enter");
  await page.keyboard.type("=======");
  await expect(page.getByText("A marker is left on line 15")).toBeVisible();
  await expect(button(page, "Resolve")).toBeDisabled();
  await page.keyboard.press("Shift+Home");
  await page.keyboard.type("typed (by hand");
  await press(page, "Resolve");
  await confirm(page, "Merge into main");

  await expect(page.getByText("First admin chose Resolve manually")).toBeVisible();
  await expect(page.getByText("The result has landed on main.")).toBeVisible();
  expect(bytesOf(repository, FILE)).toBe(version("their a", "our b", "their c\r\nour c\r\ntyped (by hand"));
});

test("on a phone, files that cannot be merged by line are taken whole or deleted", async ({ page, world, site }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  const repository = await site.create({ gone: "old\n", image: "\0old" });
  const loser = await site.propose("Change all", { added: "ours\n", gone: "edited\n", image: "\0ours" });
  repository.git("rm", "gone");
  repository.commit({ added: "theirs\n", image: "\0theirs" });
  await page.goto(`${world.url}/conflicts/${(await site.approve(loser)).conflict_id}/resolve`);

  await expect(page.getByText("Both sides added it.")).toBeVisible();
  await press(page, "Take both");
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);
  await press(page, "Next file");
  await expect(page.getByText("the branch deleted it")).toBeVisible();
  await press(page, "Delete");
  await press(page, "Next file");
  await expect(page.getByText("cannot be edited here")).toBeVisible();
  await expect(button(page, "Resolve")).toBeDisabled();
  await press(page, "Proposal's");
  await press(page, "Resolve");
  await confirm(page, "Merge into main");

  await expect(page.getByText("The result has landed on main.")).toBeVisible();
  expect(repository.git("ls-files")).toBe("added\nimage");
  expect([bytesOf(repository, "added"), bytesOf(repository, "image")]).toEqual(["theirs\nours\n", "\0ours"]);
});
