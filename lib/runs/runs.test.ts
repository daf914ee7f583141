import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { needsSandbox } from "@/lib/testing/commands";
import { createActor } from "@/lib/testing/database";
import { hideSandbox } from "@/lib/testing/no-sandbox";
import { withinOneDay } from "@/lib/testing/one-day";
import { race } from "@/lib/testing/race";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  gated,
  inOrder,
  quiet,
  reins,
  reinsAs,
  restartRuntime,
  settled,
  startGoal,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();
afterEach(() => vi.unstubAllEnvs());

const DONE = { text: "Done." };
const OVERFLOW = {
  status: 400,
  code: "context_length_exceeded",
  message: "This model's maximum context length is 8192 tokens.",
};

async function run(script, definition = {}, given = {}) {
  const agent = await createAgent(script, definition);
  const finished = await finishedRun({ agent_id: agent.id, input: "Go.", ...given });
  return { ...finished, agent, proof: () => reins.proofs.get({ id: finished.id }) };
}

const lastText = (agent) => agent.requests().at(-1).messages.at(-1).text;

describe("the built-in agent", () => {
  it("has file and shell tools only with a project, and reads its AGENTS.md", async () => {
    const project = await addProject({}, createRepository({ "AGENTS.md": "Never use tabs.\n" }));
    const [alone] = (await run(inOrder(DONE))).agent.requests();
    const [inProject] = (await run(inOrder(DONE), {}, { project_id: project.id })).agent.requests();
    expect(alone.tools).toEqual(["ask_human"]);
    expect(inProject.tools).toEqual([
      "read_file",
      "list_files",
      "search",
      "write_file",
      "edit_file",
      "shell",
      "ask_human",
    ]);
    expect(inProject.system).toContain("Never use tabs.");
    expect(inProject.system).toContain("after feedback describe the whole change again");
  });

  it("keeps a single run's diff and proposes nothing", async () => {
    const project = await addProject();
    const finished = await run(writes({ "a.txt": "a" }), {}, { project_id: project.id });
    expect(finished).toMatchObject({ status: "succeeded", changed_files: true });
    expect((await reins.proposals.list({ project_id: project.id })).items).toEqual([]);
  });

  it("tells the model of a malformed call, and goes on", async () => {
    const { status, agent } = await run(inOrder(call("ask_human", '{"question": '), call("ask_human", {}), DONE));
    expect(status).toBe("succeeded");
    expect(
      agent
        .requests()
        .slice(1)
        .map((request) => request.messages.at(-1).text),
    ).toEqual([expect.stringContaining("not valid JSON"), expect.stringContaining("question:")]);
  });

  it("never takes a reply that was cut off by length for a success, nor runs its calls", async () => {
    expect(await run(inOrder({ text: "Half a", finish: "length" }))).toMatchObject({ status: "failed", output: null });
    const cut = { ...call("write_file", { path: "a", content: "half" }), finish: "length" };
    expect(await run(inOrder(cut, DONE), {}, { project_id: (await addProject()).id })).toMatchObject({
      status: "succeeded",
      changed_files: false,
    });
  });

  it("tries a dropped stream again, a bounded number of times", async () => {
    expect(await run(inOrder({ text: "Half", cutOff: true }, DONE))).toMatchObject({
      status: "succeeded",
      output: "Done.",
    });
    const { status, agent } = await run(inOrder({ status: 500 }));
    expect([status, agent.requests().length]).toEqual(["failed", 3]);
  });

  it("stops at its turn limit, and can be continued once, without repeating a call", async () => {
    const stopped = await run(({ turn }) => (turn < 3 ? call("missing", {}) : DONE), { max_turns: 2 });
    expect(stopped).toMatchObject({ status: "failed", failure: "turn_limit" });
    const { refusal } = await race([stopped, stopped].map(({ id }) => reins.runs.continue({ id })));
    expect(refusal.message).toContain("has been continued already");
    await quiet();
    const { items } = await reins.runs.list({ agent_id: stopped.agent.id });
    expect(items.map(({ status }) => status)).toEqual(["succeeded", "failed"]);
    expect(stopped.agent.requests().map((request) => request.turn)).toEqual([0, 1, 2, 3]);
  });

  it.each([401, 402, 404])("stops for a person at a provider's %i, with no second attempt", async (status) => {
    const agent = await createAgent(inOrder({ status }));
    const { root } = await settled(await startGoal({ agent_id: agent.id }));
    expect(root).toMatchObject({ status: "blocked", attempts: 1, reason: expect.stringContaining("Check the") });
    expect(agent.requests()).toHaveLength(1);
  });

  it("caps a tool's result", async () => {
    const project = await addProject({}, createRepository({ "big.txt": `${"x".repeat(99)}\n`.repeat(5000) }));
    const { agent } = await run(inOrder(call("read_file", { path: "big.txt" }), DONE), {}, { project_id: project.id });
    expect(lastText(agent).length).toBeLessThan(limits.toolResultChars + 100);
  });

  it("shortens a conversation that overflows, keeping the task", async () => {
    const project = await addProject({}, createRepository({ "big.txt": "word ".repeat(300).concat("\n").repeat(10) }));
    const read = call("read_file", { path: "big.txt" });
    const { status, agent } = await run(
      inOrder(read, read, read, read, read, OVERFLOW, DONE),
      {},
      { project_id: project.id, input: "The one task." },
    );
    const [before, after] = agent
      .requests()
      .slice(-2)
      .map((request) => JSON.stringify(request.messages));
    expect(status).toBe("succeeded");
    expect(after.length).toBeLessThan(before.length / 2);
    expect(after).toContain("The one task.");
  });

  it("gives up on a conversation that cannot be shortened", async () => {
    const { failure, agent } = await run(inOrder(OVERFLOW));
    expect([failure, agent.requests().length]).toEqual(["context", 1]);
  });

  it("masks a provider's key in the transcript and in what the model is told", async () => {
    const key = "sk-a-key-that-must-not-show";
    await reins.providers.create({ id: "keyed", kind: "openai", api_key: key });
    const project = await addProject({}, createRepository({ "notes.txt": `key=${key}\n` }));
    const { id, agent, output } = await run(
      inOrder(call("read_file", { path: "notes.txt" }), { text: `It is ${key}` }),
      {},
      { project_id: project.id },
    );
    expect(JSON.stringify([await reins.runs.steps({ id }), output, lastText(agent)])).not.toContain(key);
    expect(output).toBe("It is [masked]");
  });
});

describe("a rate limit", () => {
  it("makes every run on the provider wait, and then resume", async () => {
    const times = [];
    const agent = await createAgent(() =>
      times.push(Date.now()) === 1 ? { status: 429, retryAfterSeconds: 1 } : DONE,
    );
    const first = await reins.runs.create({ agent_id: agent.id, input: "First." });
    await until(() => db().provider.count({ where: { id: agent.id, waitUntil: { not: null } } }));
    const second = await finishedRun({ agent_id: agent.id, input: "Second." });

    expect([(await reins.runs.get({ id: first.id })).status, second.status]).toEqual(["succeeded", "succeeded"]);
    expect(times.slice(1).map((time) => time - times[0] >= 1000)).toEqual([true, true]);
  });
});

describe("a restart", () => {
  it("goes on from the checkpoint, with its files, and repeats only the unfinished call", async () => {
    const model = gated(inOrder(call("read_file", { path: "a.txt" })));
    const turns = [inOrder(call("write_file", { path: "a.txt", content: "kept" })), model.script, inOrder(DONE)];
    const agent = await createAgent((request) => turns[request.turn](request));
    const { id } = await reins.runs.create({ agent_id: agent.id, input: "Go.", project_id: (await addProject()).id });
    await until(() => agent.requests().length === 2);
    await restartRuntime();
    model.open();
    await quiet();
    expect((await reins.runs.get({ id })).status).toBe("succeeded");
    expect(agent.requests().map((request) => request.turn)).toEqual([0, 1, 1, 2]);
    expect(lastText(agent)).toContain("kept");
  });
});

describe("a mission", () => {
  const contains = (value) => ({ id: "has", type: "output_contains", value });

  it("verifies a run only when it has a contract and every check passes", async () => {
    const outcomes = [];
    for (const acceptance of [
      [],
      [contains("Done")],
      [contains("Other")],
      [contains("Done"), { type: "business_outcome", claim: "Sales rose." }],
    ]) {
      const finished = await run(inOrder(DONE), { mission: { acceptance } });
      outcomes.push([finished.status, (await finished.proof()).verification]);
    }
    expect(outcomes).toEqual([
      ["succeeded", "unverified"],
      ["succeeded", "verified"],
      ["failed", "failed"],
      ["succeeded", "unverified"],
    ]);
  });

  it("does not run a tool outside allowed_tools, and the proof records the attempt", async () => {
    const given = { project_id: (await addProject()).id };
    const finished = await run(
      writes({ "a.txt": "a" }),
      { mission: { limits: { allowed_tools: ["read_file"] } } },
      given,
    );
    expect(finished.agent.requests()[0].tools).toEqual(["read_file"]);
    expect(finished).toMatchObject({ status: "failed", changed_files: false });
    expect(await finished.proof()).toMatchObject({
      calls: [{ tool: "write_file", status: "denied" }],
      checks: [{ id: "limits.allowed_tools", status: "fail" }],
    });
  });

  it("ends a model call that outlasts max_duration", async () => {
    const finished = await run(gated(inOrder(DONE)).script, { mission: { limits: { max_duration: "200ms" } } });
    expect(finished.failure).toBe("time_limit");
    expect((await finished.proof()).checks).toMatchObject([{ id: "limits.max_duration", status: "fail" }]);
  });

  it("refuses a model with no price under a stated ceiling, and shows an unknown cost otherwise", async () => {
    const refused = await run(inOrder(DONE), { priced: false, mission: { limits: { max_cost_usd: 1 } } });
    expect(refused).toMatchObject({ failure: "unpriced", error: expect.stringContaining("Settings") });
    expect(refused.agent.requests()).toEqual([]);
    expect(await run(inOrder(DONE), { priced: false })).toMatchObject({ status: "succeeded", cost_usd: null });
    expect(await run(inOrder({ ...DONE, usage: null }))).toMatchObject({ status: "succeeded", cost_usd: null });
  });

  it("holds fifty parallel runs under the agent's daily cap", async () => {
    await withinOneDay();
    const greedy = ({ maxTokens }) => ({ ...DONE, usage: { input: 10, output: maxTokens } });
    const agent = await createAgent(greedy, { max_daily_cost_usd: 0.2, llm: { max_tokens: 1000 } });
    await Promise.all(Array.from({ length: 50 }, () => reins.runs.create({ agent_id: agent.id, input: "Go." })));
    await quiet();
    const runs = (await reins.runs.list({ agent_id: agent.id })).items;
    const spent = runs.reduce((sum, one) => sum + one.cost_usd, 0);
    expect(spent).toBeLessThanOrEqual(0.2);
    expect(spent).toBeGreaterThan(0.19);
    expect(new Set(runs.map((one) => one.failure))).toEqual(new Set([null, "budget"]));
  });

  it.each([
    ["the agent's cap", { max_daily_cost_usd: 0.00001 }, undefined, 0],
    ["the goal's cost budget", {}, { max_cost_usd: 0.00001 }, 0],
    ["the goal's time budget", {}, { max_duration_ms: 1 }, 0],
    ["the mission's own limit", { mission: { limits: { max_cost_usd: 0.00001 } } }, undefined, 1],
  ])("scores a run that %s stopped only if the fault is its own", async (_, definition, budget, samples) => {
    const agent = await createAgent(gated(inOrder(DONE)).script, definition);
    expect((await settled(await startGoal({ agent_id: agent.id, budget }))).root.status).toBe("blocked");
    expect((await reins.agents.get({ id: agent.id })).reliability).toMatchObject({ samples });
  });

  it("scores real runs only", async () => {
    const { agent } = await run(inOrder(DONE), { mission: { acceptance: [contains("Done")] } });
    await finishedRun({ agent_id: agent.id, input: "Go.", simulation: true });
    expect((await reins.agents.get({ id: agent.id })).reliability).toMatchObject({ samples: 1, score: 1 });
  });
});

describe("commands in the sandbox", () => {
  beforeEach(needsSandbox);

  it("judge command_succeeds on the final tree, without the agent's ignored files", async () => {
    const project = await addProject({}, createRepository({ ".gitignore": "hidden\n" }));
    const acceptance = ["shown", "hidden"].map((id) => ({ id, type: "command_succeeds", command: `test -f ${id}` }));
    const finished = await run(
      inOrder(call("shell", { command: "touch shown hidden" }), DONE),
      { mission: { acceptance } },
      { project_id: project.id },
    );
    expect((await finished.proof()).checks).toMatchObject([
      { id: "shown", status: "pass" },
      { id: "hidden", status: "fail" },
    ]);
  });

  it("do not take set-up's output for the agent's own", async () => {
    const project = await addProject({ setup_command: "mkdir deps; touch deps/one made" });
    const script = inOrder(call("shell", { command: "git clean -qfd; git status --short; ls made deps/one" }), DONE);
    const { agent } = await run(script, {}, { project_id: project.id });
    expect(lastText(agent).trim()).toBe("deps/one\nmade");
  });

  it("end when the run is cancelled", async () => {
    const agent = await createAgent(inOrder(call("shell", { command: "sleep 600" })));
    const { id } = await reins.runs.create({ agent_id: agent.id, input: "Go.", project_id: (await addProject()).id });
    await until(async () => (await reins.runs.steps({ id })).items.length === 2);
    await reins.runs.cancel({ id });
    await quiet();
    expect((await reins.runs.get({ id })).status).toBe("cancelled");
  });

  it("fail the run with set-up's own output", async () => {
    const project = await addProject({ setup_command: "echo No such package; exit 3" });
    expect(await run(writes({ a: "a" }), {}, { project_id: project.id })).toMatchObject({
      failure: "workspace",
      error: expect.stringContaining("No such package"),
    });
  });
});

describe("with no sandbox", () => {
  beforeEach(hideSandbox);

  const touch = () => inOrder(call("shell", { command: "echo x > made" }), DONE);

  it.each([true, false])("a command waits for an admin, who answers %s", async (allow) => {
    const waiting = await run(touch(), {}, { project_id: (await addProject()).id });
    const [question] = (await reins.questions.list({ run_id: waiting.id })).items;
    expect(waiting).toMatchObject({ status: "waiting", changed_files: false });
    expect(question).toMatchObject({ kind: "permission", text: "echo x > made" });
    await expect(
      reinsAs(await createActor("member")).questions.answer({ id: question.id, allow }),
    ).rejects.toMatchObject({ code: "forbidden" });

    await reins.questions.answer({ id: question.id, allow });
    await quiet();

    expect(await reins.runs.get({ id: waiting.id })).toMatchObject({ status: "succeeded", changed_files: allow });
  });

  it("allow_unconfined_commands lets it run, but never in a simulation", async () => {
    const given = { project_id: (await addProject({ allow_unconfined_commands: true })).id };
    expect(await run(touch(), {}, given)).toMatchObject({ status: "succeeded", changed_files: true });
    expect(await run(touch(), {}, { ...given, simulation: true })).toMatchObject({
      status: "succeeded",
      changed_files: false,
    });
  });
});
