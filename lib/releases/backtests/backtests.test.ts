import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { sandboxStatus } from "@/lib/platform/process/sandbox";
import {
  addProject,
  createAgent,
  finishedRun,
  gated,
  quiet,
  reins,
  type Script,
  startGoal,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import { changeBetween } from "./compare";

withRuntime();

const mission = { acceptance: [{ type: "output_contains", value: "OK" }] };

async function snapshot(id: string, definition: object = {}) {
  const llm = { provider: id, model: id, max_tokens: 100 };
  await reins.agents.save({ id, yaml: stringify({ id, llm, system_prompt: "Second.", ...definition }) });
  return (await reins.agents.snapshot({ id })).id;
}

async function withHistory(script: Script, inputs: string[], options = {}) {
  const agent = await createAgent(script, { mission, ...options });
  for (const input of inputs) {
    await reins.runs.create({ agent_id: agent.id, input });
  }
  await quiet();
  return agent;
}

async function finished(id: string) {
  await quiet();
  return reins.backtests.get({ id });
}

async function backtest(id: string, given = {}) {
  return finished((await reins.backtests.create({ id, ...given })).id);
}

const eight = Array.from({ length: 8 }, (_, index) => `Input ${index}`);

test("lists what got better, worse and dearer, by the standard that each input was first held to", async () => {
  const script: Script = ({ system, messages: [{ text: input }] }) => {
    const second = system.includes("Second");
    const usage = { input: second && input === "swells" ? 200 : 100, output: 0 };
    const fails = input === (second ? "breaks" : "mends");
    return input === "outage" ? { status: 400 } : { text: fails ? "No" : "OK", usage };
  };
  const agent = await withHistory(script, ["too old", "mends", "breaks", "swells", "holds", "holds", "outage"]);
  await finishedRun({ agent_id: agent.id, input: "simulated", simulation: true });
  const before = await reins.agents.get({ id: agent.id });

  const result = await backtest(await snapshot(agent.id), { inputs: 4 });
  expect(result.results.map(({ title, change, dearer }) => [title, change, dearer])).toEqual([
    ["holds", "same", false],
    ["swells", "same", true],
    ["breaks", "worse", false],
    ["mends", "better", false],
  ]);
  expect(result).toMatchObject({ status: "finished", spent_usd: 0.0005, counts: { better: 1, worse: 1, dearer: 1 } });
  expect((await reins.agents.get({ id: agent.id })).reliability).toEqual(before.reliability);
  expect((await reins.regressionChecks.list({ agent_id: agent.id })).items).toHaveLength(1);

  const stricter = { mission: { acceptance: [{ type: "output_contains", value: "Regards" }] } };
  expect((await backtest(await snapshot(agent.id, stricter), { inputs: 1 })).counts.worse).toBe(1);
});

test.runIf((await sandboxStatus()).available)("runs the required tests that judged the original work", async () => {
  const project = await addProject({ test_command: "grep -q right answer.txt", require_tests: true });
  const agent = await createAgent((request) =>
    writes({ "answer.txt": request.system.includes("Second") ? "wrong" : "right" })(request),
  );
  await startGoal({ project_id: project.id, agent_id: agent.id });
  await quiet();
  const { results } = await backtest(await snapshot(agent.id));
  expect(results).toMatchObject([{ change: "worse", after: { findings: [{ actual: "It exited with 1" }] } }]);
});

test("holds all its runs together to one budget, and calls none that it stopped worse", async () => {
  const agent = await withHistory(() => ({ text: "OK", usage: { input: 10, output: 60 } }), eight);
  const id = await snapshot(agent.id, { tools: [] });
  const { spent_usd, counts, results } = await backtest(id, { max_cost_usd: 0.003 });
  expect(spent_usd).toBeLessThanOrEqual(0.003);
  expect(counts.same).toBeGreaterThan(0);
  expect(counts).toMatchObject({ same: agent.requests().length - 8, unknown: 8 - counts.same, worse: 0 });
  expect(results.at(-1).after.reason).toMatch(/the backtest's budget/);
});

test("runs no model that has no price", async () => {
  const agent = await withHistory(() => ({ text: "OK" }), ["Hello"], { priced: false });
  const { results } = await backtest(await snapshot(agent.id));
  expect(results).toMatchObject([{ change: "unknown", after: { reason: expect.stringContaining("has no price") } }]);
  expect(agent.requests()).toHaveLength(1);
});

test.each(["cancel", "freeze"])("is ended by a %s, with its waiting inputs never run", async (way) => {
  const held = gated(() => ({ text: "OK" }));
  const agent = await withHistory((request) => (request.system ? held.script(request) : { text: "OK" }), eight);
  const releaseId = await snapshot(agent.id);
  const { id } = await reins.backtests.create({ id: releaseId });
  await until(() => agent.requests().length === 12);
  await expect(reins.backtests.create({ id: releaseId })).rejects.toThrow(/is running/);
  expect((await reins.backtests.list({ release_id: releaseId })).items).toMatchObject([{ id, status: "running" }]);

  await (way === "cancel" ? reins.backtests.cancel({ id }) : reins.agents.freeze({ id: agent.id }));
  held.open();
  expect(await finished(id)).toMatchObject({ status: "finished", counts: { unknown: 8 } });
  expect(agent.requests()).toHaveLength(12);
  await expect(reins.backtests.cancel({ id })).rejects.toThrow(/has finished/);
});

test("is refused for an agent that has done no real work", async () => {
  const id = await snapshot((await withHistory(() => ({}), [])).id);
  await expect(reins.backtests.create({ id })).rejects.toThrow(/no real run/);
});

test("only a pass is better, and only a new failure worse", async () => {
  const side = fc.record({ verdict: fc.constantFrom("pass", "fail", "unknown"), cost_usd: fc.constant(null) });
  await fc.assert(
    fc.property(side, side, (before, after) => {
      const change = changeBetween(before, after);
      expect(change === "better").toBe(before.verdict === "fail" && after.verdict === "pass");
      expect(change === "worse").toBe(before.verdict !== "fail" && after.verdict === "fail");
    }),
  );
});
