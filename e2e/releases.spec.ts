import { expect } from "@playwright/test";
import { test } from "./goal-fixture";
import { button, expectAccessible, expectNoSidewaysScroll, field, fill, follow, leaveBy, press } from "./steps";

const override_reason = "It is a small change.";
const MISSION = "mission: {acceptance: [{type: output_contains, value: Done}]}";

const stage = (page, name) => page.getByRole("group", { name, exact: true });
const dialog = (page) => page.getByRole("dialog");

function save(world, manner, rest = "") {
  const yaml = `id: helper\nllm: {provider: local, model: any}\nsystem_prompt: You play helper ${manner}\n${rest}`;
  return world.api.put("/agents/helper", { yaml });
}

async function release(world, manner, step, rest) {
  await save(world, manner, rest);
  const { id } = await world.api.post("/agents/helper/releases");
  await world.api.post(`/releases/${id}/${step}`, { override_reason });
}

test("a release goes from snapshot to canary to stable on the pipeline", async ({ page, world }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await world.agent("helper", () => ({ text: "Done." }));
  await release(world, "briefly", "promote");
  await save(world, "kindly");
  await page.goto(`${world.url}/agents/helper`);
  await expect(page.getByText("Saving changes nothing that serves")).toBeVisible();
  await leaveBy(page.getByRole("main").getByRole("link", { name: "Releases" }));

  await press(page, "Take snapshot");
  await expect(page.getByText("You play helper kindly")).toBeVisible();
  await press(page, "Simulate");
  await fill(dialog(page), { Input: "Say hello." });
  await press(page, "Start simulation");
  await expect(stage(page, "Simulate")).toContainText("A simulation succeeded");
  await press(page, "Start a run");
  await expect(field(dialog(page), "Input")).toHaveValue("Say hello.");
  await press(page, "Start candidate run");
  await press(page, "Accept");
  await press(page, "Accept for v2");
  await expect(stage(page, "Canary")).toContainText("v2 is ready");

  await press(page, "Start canary");
  await fill(dialog(page), { "Share of new work (%)": "20" });
  await press(page, "Start v2 as canary");
  await expect(page.getByLabel("20% of new work goes to canary")).toContainText("20%");
  await press(page, "Adjust");
  await fill(dialog(page), { "Share of new work (%)": "70" });
  await press(page, "Save");
  await expect(page.getByLabel("30% of new work goes to stable")).toContainText("30%");
  await world.api.post("/runs", { agent_id: "helper", input: "Say hello." });
  await expect(stage(page, "Canary")).toContainText("There is nothing to verify");
  await expectAccessible(page);

  await press(page, "Promote");
  await fill(dialog(page), { "Why go ahead now?": "I read its replies." });
  await press(page, "Promote v2 to stable");
  await expect(page.getByText("v2 serves all new work.")).toBeVisible();
  await expect(page.getByRole("list", { name: "History" }).getByRole("listitem").first()).toContainText(
    /First admin promoted v2 on their own judgement.*I read its replies/,
  );
});

test("on a phone, an automatic rollback is seen, and the agent is frozen and rolled back", async ({ page, world }) => {
  await page.setViewportSize({ width: 375, height: 812 });
  await world.agent("helper", ({ system, messages }) =>
    messages[0].text.includes("Wait") ? new Promise(() => {}) : { text: system.includes("badly") ? "No." : "Done." },
  );
  await release(world, "briefly", "promote", MISSION);
  await release(world, "kindly", "promote", MISSION);
  await release(world, "badly", "canary", MISSION);
  await expect(async () => {
    await Promise.all([1, 2, 3, 4, 5, 6].map(() => world.api.post("/runs", { agent_id: "helper", input: "Work." })));
    expect((await world.api.get("/agents/helper")).canary).toBeNull();
  }).toPass({ intervals: [100] });
  await world.api.post("/runs", { agent_id: "helper", input: "Wait for me." });

  await page.goto(world.url);
  await follow(page, "Reins rolled back helper v3");
  await expect(page.getByText("The canary is worse than stable", { exact: true })).toBeVisible();
  await expect(page.getByRole("figure", { name: "Success, with its 95% interval" })).toContainText(/Canary0%/);
  await press(page, "Dismiss");
  await expect(button(page, "Dismiss")).toBeHidden();

  await press(page, "Freeze now");
  await expect(dialog(page)).toContainText(/Wait for me.*Bootstrap admin.*is not reversed/);
  await expectAccessible(page);
  await press(page, "Freeze helper");
  await expect(page.getByText("helper is frozen")).toBeVisible();

  await press(stage(page, "Stable"), "Roll back");
  await press(page, "Roll back v2 to v1");
  await expect(stage(page, "Stable")).toContainText("v1");
  await press(page, "Unfreeze");
  await press(page, "Unfreeze helper");
  await expect(page.getByText("v1 serves all new work.")).toBeVisible();
  await expectNoSidewaysScroll(page);
});
