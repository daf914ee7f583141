import { rmSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { test } from "./landing-fixture";
import { button, expectAccessible, follow, press } from "./steps";

const START = { "README.md": "# Site\n" };

const held = (page) => page.getByRole("list", { name: "On the candidate" }).getByRole("listitem");

async function promote(page) {
  await press(page, "Promote");
  await page.getByRole("button", { name: /^Promote \w{7} to main$/ }).click();
}

test("a proposal is dropped, and only the commit that was shown is promoted", async ({ page, world, site }) => {
  const repository = await site.create(START, { target: "candidate", test_command: "true", require_tests: true });
  await site.approve(await site.propose("Add a", { a: "a\n" }));
  const unwanted = await site.propose("Add b", { b: "b\n" });
  await page.goto(`${world.url}/reviews/${unwanted.id}`);
  await press(page, "Approve");
  await press(page, "Merge into the candidate branch");
  await follow(page, "Open Branches");
  await expect(held(page)).toHaveText([/Add a.*Tests/, /Add b.*Tests/]);
  await expect(page.getByRole("article")).toHaveCount(2);
  await expectAccessible(page);

  await press(page, "Drop: Add b");
  await press(page, "Drop from the candidate");
  await expect(held(page)).toHaveText([/Add a/]);
  await expect(page.getByRole("article")).toHaveAccessibleName("a");

  const { commit } = await world.api.get("/projects/site/candidate");
  await press(page, "Promote");
  await expectAccessible(page);
  await site.approve(await site.propose("Add c", { c: "c\n" }));
  await expect(page.getByText("with 2 proposals")).toBeVisible();
  await press(page, `Promote ${commit.slice(0, 7)} to main`);
  await expect(page.getByRole("dialog")).toContainText("Read it again");
  await press(page, "Go back");
  expect(repository.git("log", "--format=%s")).toBe("Start");

  await promote(page);
  await expect(page.getByText("Promoted to main", { exact: true })).toBeVisible();
  await expect(page.getByText("The candidate holds nothing")).toBeVisible();
  expect(repository.git("log", "--format=%s")).toBe("Add c\nAdd a\nStart");
});

test("a promotion that stops shows its cause, its evidence and its way out", async ({ page, world, site }) => {
  const checks = { test_command: "! ls a b", require_tests: true };
  const repository = await site.create(START, { target: "candidate", ...checks });
  await site.approve(await site.propose("Add a", { a: "a\n" }));
  await site.approve(await site.propose("Add c", { c: "c\n" }));
  repository.commit({ b: "b\n" }, "Add b");
  await page.goto(`${world.url}/branches?project=site`);

  await promote(page);
  await expect(page.getByText("The promotion stopped, since a required check failed")).toBeVisible();
  await expect(page.getByRole("list", { name: "Checks" })).toContainText(/On the merge.*Exit code 1/);
  await expectAccessible(page);

  await press(page, "Drop: Add a");
  await press(page, "Drop from the candidate");
  await expect(held(page)).toHaveCount(1);
  repository.write({ c: "not committed\n" });
  await promote(page);
  await expect(page.getByRole("list", { name: "Merge queue" })).toContainText(/Into main.*Held up/s);
  rmSync(path.join(repository.path, "c"));
  await press(page, "Retry");
  await expect(page.getByText("Promoted to main", { exact: true })).toBeVisible();
  expect(repository.git("log", "--format=%s")).toBe("Add c\nAdd b\nStart");
});

test("Revert makes a proposal, which meets the gate and has no agent to go back to", async ({ page, world, site }) => {
  const repository = await site.create(START);
  const landed = await site.approve(await site.propose("Add a", { a: "a\n" }));
  await page.goto(`${world.url}/reviews/${landed.id}`);

  await press(page, "Revert");
  await expect(page.getByRole("heading", { name: 'Revert "Add a"' })).toBeVisible();
  await expect(button(page, "Reject")).toBeVisible();
  await expect(button(page, "Request changes")).toBeHidden();
  await expectAccessible(page);
  await press(page, "Approve");
  await press(page, "Merge into main");
  await expect(page.getByText("Merged into main")).toBeVisible();
  expect(repository.git("ls-files")).toBe("README.md");

  await follow(page, "Goal");
  await follow(page, "The original change");
  await expect(page.getByText("It landed on main, and was then taken back.")).toBeVisible();
});
