import { expect } from "@playwright/test";
import { test } from "./goal-fixture";
import { expectAccessible, field, fill, leaveBy, press } from "./steps";

function clerk(prompt, mission = "") {
  return { yaml: `id: clerk\nllm: {provider: local, model: any}\nsystem_prompt: You play clerk ${prompt}\n${mission}` };
}

test("a failure is reviewed into a check, which holds a release back, and a backtest shows what changed", async ({
  page,
  world,
}) => {
  await world.agent("clerk", ({ system, messages }) => {
    const signs = system.includes("with care") === messages[0].text.includes("refund");
    return { text: signs ? "That is done. Regards" : "That is done." };
  });
  const mission = "mission: {acceptance: [{id: signed, type: output_contains, value: Regards}]}";
  await world.api.put("/agents/clerk", clerk("", mission));
  for (const input of ["Thank the customer.", "Answer the refund request."]) {
    await world.api.post("/runs", { agent_id: "clerk", input });
  }
  await page.goto(`${world.url}/regression-checks`);
  await leaveBy(page.getByRole("link", { name: "Answer the refund request." }));
  const failing = page.getByRole("article", { name: "Failing run" });
  const replay = page.getByRole("article", { name: "Replay" });
  await expect(failing).toContainText("Not found");

  await world.api.put("/agents/clerk", clerk("with care"));
  const release = await world.api.post("/agents/clerk/releases");
  await press(page, "Run against v1");
  await expect(replay).toContainText("That is done. Regards");
  await expect(replay.getByText("Pass", { exact: true })).toBeVisible();
  await expectAccessible(page);

  await press(page, "Edit");
  await field(page, "Add a check").selectOption("output_regex");
  await fill(page, { Title: "Apologise and sign", "The output matches a pattern": "(sorry" });
  await press(page, "Save check");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not an RE2 pattern");
  await fill(page, { "The output matches a pattern": "(?i)sorry" });
  await press(page, "Save check");
  await expect(replay).toContainText("Not replayed");
  await expect(failing).toContainText("No match");

  const [{ id }] = (await world.api.get("/regression-checks?agent_id=clerk")).items;
  await world.api.post(`/regression-checks/${id}/run`);
  await expect(replay).toContainText("No match");

  await press(page, "Accept");
  await expect(page.getByRole("dialog")).toContainText("No replay has passed it yet.");
  await press(page, "Accept check");
  await expect(page.getByText("Accepted by First admin")).toBeVisible();

  await world.api.post(`/releases/${release.id}/simulate`, { input: "Say hello." });
  await page.goto(`${world.url}/releases/clerk?release=${release.id}&tab=checks`);
  await expect(page.getByText("0 of 1 passing, 1 failing.")).toBeVisible();

  await page.getByRole("tab", { name: "Backtest" }).click();
  await press(page, "Run backtest");
  const results = page.getByRole("list", { name: "Backtest results" });
  await expect(results.getByRole("button", { name: /Answer the refund request.*Better/ })).toBeVisible();
  await press(page, "Worse 1");
  await results.getByRole("button", { name: /Thank the customer/ }).click();
  await expect(page.getByRole("article", { name: "Before" })).toContainText("That is done. Regards");
  await expect(page.getByRole("article", { name: "This release" })).toContainText("Not found");
  await expectAccessible(page);
});
