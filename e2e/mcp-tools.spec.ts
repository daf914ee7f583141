import { expect } from "@playwright/test";
import { EVERYTHING, startTracker } from "@/lib/testing/mcp-servers";
import { startServer } from "@/lib/testing/server";
import { call, test } from "./goal-fixture";
import { button, expectAccessible, field, fill, leaveBy, press } from "./steps";

const callsOnce = (tool, input) => (request) =>
  request.messages.at(-1).role === "user" ? call(tool, input) : { text: "Done." };

test("an admin connects a server, grants a tool and allows its call", async ({ page, world }) => {
  await world.agent("adder", callsOnce("everything__get-sum", { a: 2, b: 3 }));
  await page.goto(`${world.url}/settings?tab=tools`);
  await press(page, "Connect a server");
  await fill(page, {
    "Server id": "everything",
    Command: "no-such-program",
    "Secret variables": "TOKEN=a-long-secret",
  });
  await press(page, "Connect");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("ENOENT");
  await expectAccessible(page);
  await field(page, "Command").fill(EVERYTHING.map((word) => `"${word}"`).join(" "));
  await press(page, "Connect");

  const policy = field(page, "Policy of everything__get-env");
  await expect(button(policy, "Ask")).toHaveAttribute("aria-pressed", "true");
  await press(policy, "Deny");
  await expect(button(policy, "Deny")).toHaveAttribute("aria-pressed", "true");
  await field(page, "Read-only: everything__echo").click();
  await expect(field(page, "Read-only: everything__echo")).toBeChecked();
  await expectAccessible(page);

  await page.goto(`${world.url}/agents/adder`);
  await field(page, "Choose its tools").check();
  await field(page, "everything__get-sum").check();
  await expectAccessible(page);
  await press(page, "Save");
  await expect.poll(async () => (await world.api.get("/agents/adder")).yaml).toContain("everything__get-sum");

  await world.api.post("/runs", { agent_id: "adder", input: "Add 2 and 3." });
  await page.goto(world.url);
  await expect(page.getByText('Call everything__get-sum with {"a":2,"b":3}')).toBeVisible();
  await leaveBy(page.getByRole("link", { name: "Decide: A run of adder" }));
  await expect(field(page, "Arguments")).toContainText('"b": 3');
  await expectAccessible(page);
  await press(page, "Allow once");

  await expect(page.getByText("This run made 1 outside write that Reins cannot undo")).toBeVisible();
  await field(page, "Calls").getByText("Not undoable").click();
  await expect(field(page, "Result of everything__get-sum")).toContainText("The sum of 2 and 3 is 5.");
  await expectAccessible(page);
  await page.getByRole("tab", { name: "Transcript" }).click();
  await expect(field(page, "Transcript").getByText("Not undoable")).toBeVisible();
});

test("a write cut short by kill -9 waits for a person, and is never sent again", async ({ page, world }) => {
  const tracker = await startTracker();
  tracker.conduct = ["hang"];
  await world.api.post("/mcp-servers", { id: "tracker", url: tracker.url, allow_private_host: true });
  await world.api.patch("/mcp-tools/tracker__file", { policy: "allow" });
  await world.agent("filer", callsOnce("tracker__file", { title: "The greeting is missing" }));
  const { yaml } = await world.api.get("/agents/filer");
  await world.api.put("/agents/filer", { yaml: `${yaml}\ntools: [tracker__file]` });
  const goal = await world.open({ agent_id: "filer" });
  await expect.poll(() => tracker.calls).toHaveLength(1);

  await world.kill();
  const restarted = await startServer({ dataDir: world.dataDir, env: { PORT: new URL(world.url).port } });
  await page.reload();
  const card = page.getByRole("article", { name: "Did this write take effect?" });
  await expect(card).toContainText("The greeting is missing");
  await expectAccessible(page);
  await field(card, "Notes for the agent").fill("It is ticket 7.");
  await press(card, "It took effect");

  await expect.poll(async () => (await world.api.get(`/goals/${goal.id}`)).status).toBe("succeeded");
  const [write] = (await world.api.get("/mcp-writes")).items;
  await page.goto(`${world.url}/runs/${write.run_id}`);
  await expect(page.getByText("First admin found that tracker__file took effect. It is ticket 7.")).toBeVisible();
  expect(tracker.calls).toHaveLength(1);
  await restarted.stop();
  await tracker.close();
});
