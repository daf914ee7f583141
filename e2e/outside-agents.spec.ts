import { expect } from "@playwright/test";
import { stringify } from "yaml";
import { ACP_AGENT_PATHS, scriptedAcp } from "@/lib/testing/outside-agents";
import { createRepository } from "@/lib/testing/repository";
import { test } from "./goal-fixture";
import { expectAccessible, field, fill, press } from "./steps";

test("an admin sets up an outside agent, and its work is followed from a request to its proof", async ({
  page,
  world,
}) => {
  const { api, url } = world;
  test.skip(!(await api.get("/instance")).sandbox.available, "It needs the sandbox.");

  await test.step("a preset fills in the harness and suggests its grant", async () => {
    await page.goto(`${url}/agents/new`);
    await fill(page, { Id: "outsider", Name: "Outsider" });
    await field(page, "Runs on").selectOption("Claude Code");
    await expect(page.getByText("has not been run with Reins")).toBeVisible();
    await expect(page.getByText("A cost ceiling can only act on what the agent reports")).toBeVisible();
    await fill(page, { Command: "claude-agent-acp\n--verbose", Variables: "MODE=a=b" });
    await field(page, "Run commands").uncheck();
    await press(page, "Create agent");
    await expect(page.getByText("cannot reach a model until")).toBeVisible();
    const { yaml } = await api.get("/agents/outsider");
    expect(yaml).toContain("command: [claude-agent-acp, --verbose]");
    expect(yaml).toContain("MODE: a=b");
    expect(yaml).not.toMatch(/execute|llm/);

    await press(page, "Edit grant");
    await fill(page, { ANTHROPIC_API_KEY: "a-key-that-is-never-used" });
    await expectAccessible(page);
    await press(page, "Save grant");
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(page.getByText("api.anthropic.com")).toBeVisible();
    expect(await api.get("/agents/outsider/grant")).toMatchObject({ credentials: ["ANTHROPIC_API_KEY"] });
    await expectAccessible(page);
  });

  await test.step("its plan and its request reach the goal's page", async () => {
    const entries = [
      { content: "Read the README", status: "completed", priority: "high" },
      { content: "Write the greeting", status: "in_progress", priority: "high" },
    ];
    const actions = [
      { say: "I will read the README first." },
      { run: "cat README.md", kind: "read" },
      { report: { sessionUpdate: "plan", entries } },
      { run: "echo Hello > greeting.txt", ask: true },
      { report: { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount: 0.04, currency: "USD" } } },
      { say: "Added the greeting." },
    ];
    const mission = { limits: { max_cost_usd: 1, allowed_tools: ["read_file", "shell"] } };
    const harness = scriptedAcp({ rules: [{ actions }] });
    await api.put("/agents/outsider", { yaml: stringify({ id: "outsider", harness, mission }) });
    await api.patch("/agents/outsider/grant", { allowed_hosts: [], readable_paths: ACP_AGENT_PATHS });
    await api.post("/projects", { id: "site", repository: createRepository().path });
    const { id } = await world.open({ project_id: "site", agent_id: "outsider" });
    await expect(page.getByText("Plan: 1 of 2 done. Now: Write the greeting")).toBeVisible();
    await press(page, "Allow once");
    const proposals = async () => (await api.get(`/proposals?goal_id=${id}`)).items;
    await expect.poll(proposals).toMatchObject([{ files: [{ path: "greeting.txt" }] }]);

    await page.goto(`${url}/runs/${(await api.get(`/goals/${id}`)).units[0].run_ids[0]}`);
    await expect(page.getByText("has only its word")).toBeVisible();
    await expect(page.getByText("The agent reported $0.04")).toBeVisible();
    await expectAccessible(page);
  });
});
