import { expect } from "@playwright/test";
import { call } from "./goal-fixture";
import { test } from "./landing-fixture";
import { button, expectAccessible, expectNoSidewaysScroll, field, fill, press } from "./steps";

const nodesOf = (page) => page.locator(".react-flow__node");
const nodeOf = (page, text) => nodesOf(page).filter({ hasText: text });
const inspectorOf = (page, name) => page.getByRole("complementary", { name });
const openTab = (scope, name) => scope.getByRole("tab", { name }).click();

test("a team's work is read, steered and approved from the tree", async ({ page, world, site }) => {
  await site.create({ "README.md": "Hi\n" }, { test_command: "echo All is well", require_tests: true });
  await site.writer("coder", (brief) => ({ [`${brief.match(/Your task: (\w+)/)[1]}.txt`]: "Hello there\n" }));
  const tasks = ["first", "second"].map((id) => ({ id, agent_id: "coder", prompt: `Write the ${id} file.` }));
  await world.open({ project_id: "site", tasks });
  await expect(nodeOf(page, "Needs review")).toHaveCount(2);
  const placeOfSecond = () => nodeOf(page, "second").evaluate((node) => node.style.transform);
  const place = await placeOfSecond();

  await press(page, "Collapse first");
  await expect(nodeOf(page, "first")).toContainText("1 waiting inside");
  await press(page, "2 waiting");
  const proposal = inspectorOf(page, /^Proposal/);
  await expect(page).toHaveURL(/node=proposal/);
  await expect(nodeOf(page, "Needs review")).toHaveCount(2);
  await openTab(proposal, "Diff");
  await expect(proposal.getByRole("article", { name: "first.txt" })).toContainText("Hello there");
  await openTab(proposal, "Evidence");
  await expect(proposal).toContainText(/echo All is well.*Unverified/s);
  await openTab(proposal, "Cost");
  await expect(proposal).toContainText("Work by coder");
  await openTab(proposal, "Conversation");
  await page.reload();
  await expect(field(proposal, "Transcript")).toContainText("write_file first.txt");
  await expectAccessible(page);

  await press(proposal, "Request changes");
  await fill(page, { Notes: "Say it again." });
  await press(page, "Send to the agent");
  await nodeOf(page, "Steered in place").getByRole("button").click();
  await openTab(page, "Context");
  await expect(inspectorOf(page, "Steered in place")).toContainText(/Steering received.*Say it again/s);
  await expect(button(page, "2 waiting")).toBeVisible();
  await page.keyboard.press("n");
  await press(proposal, "Approve");
  await press(page, "Merge into the goal's staging branch");
  await expect(nodeOf(page, "Merged")).toContainText("First admin");
  await openTab(proposal, "Decisions");
  await expect(field(proposal, "Decision log")).toContainText(/requested changes.*Steering decision.*approved/s);
  expect(await placeOfSecond()).toBe(place);
});

test("a large tree is searched and walked by key, and is a list on a phone @long", async ({ page, world }) => {
  await world.agent("asker", () => call("ask_human", { question: "Which language?" }));
  const tasks = Array.from({ length: 1999 }, (_, index) => ({
    id: `part-${index}`,
    agent_id: "asker",
    prompt: `Do part ${index}.`,
    depends_on: index === 0 ? [] : ["part-0"],
  }));
  await world.open({ tasks });
  await expect(nodeOf(page, "part-0")).toContainText("Needs an answer");

  await page.keyboard.press("/");
  await page.keyboard.type("part-1500");
  await expect(page.getByText("1 found")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(inspectorOf(page, "part-1500")).toContainText("Do part 1500.");
  await expect(nodeOf(page, "part-1500")).toBeInViewport();
  expect(await page.locator(".react-flow__node, .react-flow__edge").count()).toBeLessThan(40);

  await field(page, "Search the tree").clear();
  await page.getByRole("application").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) {
    await page.keyboard.press(key);
  }
  await expect(inspectorOf(page, "part-1501")).toBeVisible();
  await field(page, "Minimap").click({ position: { x: 30, y: 0 } });
  await expect(nodeOf(page, "part-0")).toBeVisible();
  await page.getByRole("application").press("ArrowLeft");
  await page.keyboard.press("Enter");
  await expect(nodesOf(page)).toHaveText([/\+1999/]);
  await page.keyboard.press("Escape");
  await expect(page).not.toHaveURL(/unit=/);

  await page.setViewportSize({ width: 375, height: 800 });
  await press(page, "Expand all");
  await expectAccessible(page);
  await field(page, "Nodes").getByRole("button", { name: "part-0" }).click();
  const sheet = page.getByRole("dialog", { name: "part-0" });
  await expect(sheet).toContainText("Which language?");
  await expect(button(sheet, "Answer")).toBeVisible();
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);
});
