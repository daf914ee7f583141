import { readdirSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { newId } from "@/lib/base/ids";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { git } from "@/lib/platform/git/run-git";
import { storeOf } from "@/lib/projects/store";
import { needsSandbox } from "@/lib/testing/commands";
import { createActor } from "@/lib/testing/database";
import { startModelServer } from "@/lib/testing/model-server";
import { hideSandbox } from "@/lib/testing/no-sandbox";
import { ACP_AGENT_PATHS, scriptedAcp, shellHarness } from "@/lib/testing/outside-agents";
import {
  addProject,
  createAgent,
  finishedRun,
  inOrder,
  latestProposal,
  named,
  propose,
  quiet,
  reins,
  reinsAs,
  restartRuntime,
  settled,
  startGoal,
  steeringOf,
  until,
  withRuntime,
} from "@/lib/testing/runtime";
import { uniqueSleep } from "@/lib/testing/unique-sleep";
import { tidyHomes } from "./homes";

withRuntime();
beforeEach(needsSandbox);
afterEach(() => vi.unstubAllEnvs());

async function addAgent(harness, rest = {}) {
  const id = newId("agent");
  await reins.agents.save({ id, yaml: stringify({ id, harness, ...rest }) });
  await reins.harnesses.changeGrant({ id, readable_paths: ACP_AGENT_PATHS });
  return id;
}

const does = (...actions) => scriptedAcp({ rules: [{ actions }] });
const costs = (amount) => ({
  report: { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency: "USD" } },
});
const WAIT = { stop: "cancelled" };

const runOf = async (harness, rest = {}, given = {}) =>
  finishedRun({ agent_id: await addAgent(harness, rest), input: "Work.", ...given });
const stepsOf = async (id) => (await reins.runs.steps({ id })).items.map((step) => step.content);
const checksOf = async ({ id }) => (await reins.proofs.get({ id })).checks.map(({ id, status }) => `${id}: ${status}`);
const unitOf = async (id) => (await reins.goals.get({ id })).units[0];
const pathsOf = ({ files }) => files.map(({ path }) => path);
const openQuestion = (runId) => until(() => db().question.findFirst({ where: { runId, status: "open" } }));
const untilCall = (id) => until(async () => (await stepsOf(id)).some(({ kind }) => kind === "tool"));

async function goalFor(harness, settings = {}, given = {}) {
  const project = await addProject(settings);
  const goal = await startGoal({ project_id: project.id, agent_id: await addAgent(harness), ...given });
  const run = await until(async () => (await unitOf(goal)).run_ids[0]);
  return { project, goal, run };
}

async function startRun(harness, rest = {}) {
  return (await reins.runs.create({ agent_id: await addAgent(harness, rest), input: "Work." })).id;
}

test.each([
  [{}, "llm: This is required, or else a harness"],
  [{ harness: shellHarness("true"), llm: { provider: "a", model: "b" } }, "Remove either llm or harness"],
  [
    { harness: { kind: "acp", command: "opencode acp" } },
    "harness.command: Give the program and its arguments as a list",
  ],
  [{ harness: { kind: "acp", command: [] } }, "harness.command: Give the program to run"],
  [{ harness: { ...shellHarness("true"), env: { "A B": "c" } } }, "Name it with letters, digits and _"],
])("a definition is refused with its cause: %#", async (rest, cause) => {
  await expect(reins.agents.save({ id: "bad", yaml: stringify({ id: "bad", ...rest }) })).rejects.toThrow(cause);
});

describe("a command", () => {
  test("reads its task, checks and feedback on standard input and in a file outside the diff", async () => {
    const script = `cmp /dev/stdin "$REINS_TASK_FILE" && cat "$REINS_TASK_FILE" && echo Noise >&2
      if grep -q Feedback "$REINS_TASK_FILE"; then touch second; else touch first; fi`;
    const { project, goal } = await goalFor(shellHarness(script), { require_tests: true, test_command: "ls second" });
    const proposal = await latestProposal(goal);
    expect(pathsOf(proposal)).toEqual(["first", "second"]);
    expect(proposal.summary).toMatch(/Do the work\..*ls second.*## Feedback.*No such file/s);
    await reins.proposals.approve(named(proposal));
    expect((await settled(goal)).status).toBe("succeeded");
    expect(project.repository.git("ls-tree", "--name-only", "main")).toContain("second");
    await tidyHomes();
    expect(readdirSync(dataPath("homes"))).toEqual([]);
  });

  test.each([
    [shellHarness("echo Out of ink >&2; exit 3"), /^child_executor_failed:command: .*exited with 3\.\nOut of ink$/],
    [{ kind: "command", command: ["no-such-program"] }, /exited with 127.*no-such-program: not found/s],
  ])("fails its run unless it exits with 0: %#", async (harness, error) => {
    expect(await runOf(harness)).toMatchObject({ status: "failed", error: expect.stringMatching(error) });
  });

  test("gets its arguments and variables as they are written", async () => {
    const text = `it's "$(id)" \\ *\n;`;
    const command = ["sh", "-c", 'printf "%s|%s|%s" "$1" "$2" "$TEXT"', "sh", text, ""];
    expect((await runOf({ kind: "command", command, env: { TEXT: text } })).output).toBe(`${text}||${text}`);
  });

  test("is ended at its time limit, with its files kept", async () => {
    const { id: project_id } = await addProject();
    const mission = { limits: { max_duration: "2s" } };
    const run = await runOf(shellHarness("touch half; sleep 600"), { mission }, { project_id });
    expect(run).toMatchObject({ status: "failed", failure: "time_limit", changed_files: true });
  });

  test.each([
    ['echo \'{"verdict": "approve", "notes": "Fine."}\'', "applied"],
    ["echo I approve.", "pending"],
  ])("reviews only by printing a verdict as JSON: %s", async (script, status) => {
    const settings = {
      reviewer_agent_id: await addAgent(shellHarness(script)),
      workspace_review_policy: "agent_approval",
    };
    expect((await propose(await addProject(settings), { "a.txt": "a" })).status).toBe(status);
  });
});

describe("a grant", () => {
  test("is all that an agent has, is masked, and is withheld from a simulation", async () => {
    const server = await startModelServer(() => ({}));
    onTestFinished(server.close);
    const probe = `fetch("${server.url}/models").then(() => "reached", () => "cut off").then((net) =>
      console.log(net, process.env.TOKEN, fs.existsSync("${dataPath("keys", "master.key")}")))`;
    const id = await addAgent({ kind: "command", command: ["node", "-e", probe] });
    const output = async (simulation = false) => (await finishedRun({ agent_id: id, input: "Go.", simulation })).output;
    expect(await output()).toBe("cut off undefined false");

    const granted = { credentials: { TOKEN: "a-granted-secret" }, allowed_hosts: [new URL(server.url).host] };
    expect(await reins.harnesses.changeGrant({ id, ...granted })).toMatchObject({ credentials: ["TOKEN"] });
    expect(JSON.stringify(await db().harnessGrant.findMany())).not.toContain("a-granted-secret");
    expect(await output()).toBe("reached [masked] false");
    expect(await output(true)).toBe("cut off undefined false");

    await reins.harnesses.changeGrant({ id, credentials: { TOKEN: null }, in_simulations: true });
    expect(await output(true)).toBe("reached undefined false");
  });

  test("that cannot be read stops no start", async () => {
    const agentId = await addAgent(shellHarness("true"));
    await transact((tx) => tx.harnessGrant.update({ where: { agentId }, data: { credentials: "damaged" } }));
    await expect(restartRuntime()).resolves.toBeUndefined();
  });

  test("and a harness are an admin's alone to change", async () => {
    const member = reinsAs(await createActor("member"));
    const harness = shellHarness("true");
    const id = await addAgent(harness);
    const save = (definition) => member.agents.save({ id: definition.id, yaml: stringify(definition) });
    for (const refused of [
      () => save({ id: "new-one", harness }),
      () => save({ id, harness: shellHarness("id") }),
      () => save({ id, harness: { ...harness, env: { BASH_ENV: "x" } } }),
      () => save({ id, harness: { ...harness, auto_allow: ["fetch"] } }),
      () => save({ id, llm: { provider: "any", model: "any" } }),
      () => member.harnesses.changeGrant({ id, allowed_hosts: ["example.com"] }),
    ]) {
      await expect(refused()).rejects.toMatchObject({ code: "forbidden" });
    }
    await expect(save({ id, harness, system_prompt: "Be brief." })).resolves.toMatchObject({ warnings: [] });
  });
});

describe("an ACP agent", () => {
  test("has its messages, plan and calls recorded in order, with the files of each call", async () => {
    const entries = [{ content: "Write", status: "in_progress", priority: "high" }];
    const plan = { report: { sessionUpdate: "plan", entries } };
    const actions = [{ say: "Look" }, { say: "ing." }, plan, plan, { run: "echo a | tee a", kind: "edit" }, WAIT];
    const { project, goal, run } = await goalFor(does(...actions));
    await untilCall(run);
    const { items } = await reins.runs.steps({ id: run });
    expect(items.map((step) => step.content)).toMatchObject([
      { kind: "input" },
      { kind: "session", text: "Scripted 1.0 started a session. It has no network, and has no credentials." },
      { kind: "reply", parts: [{ text: "Looking." }] },
      { kind: "plan", entries: [{ content: "Write" }] },
      { kind: "tool", name: "edit_file", subject: "echo a | tee a", status: "succeeded", text: "a\n" },
    ]);
    expect(await git(["show", `${items.at(-1).commit}:a`], { gitDir: storeOf(project.id) })).toBe("a");
    await reins.goals.cancel({ id: goal });
  });

  test("never passes a check on what Reins did not see, and fails one on its own word", async () => {
    const mission = {
      acceptance: [
        { id: "said", type: "output_contains", value: "Done" },
        { id: "used", type: "required_tool", tool: "shell" },
        { id: "cheap", type: "max_cost", cost_usd: 1 },
      ],
      limits: { allowed_tools: ["shell"] },
    };
    const honest = await runOf(does({ run: "true" }, costs(0.25), costs(0.5), { say: "Done." }), { mission });
    expect(honest).toMatchObject({ status: "succeeded", cost_usd: null });
    expect(await checksOf(honest)).toEqual([
      "said: pass",
      "used: unknown",
      "cheap: unknown",
      "limits.allowed_tools: unknown",
    ]);
    expect(await reins.proofs.get({ id: honest.id })).toMatchObject({
      signature_valid: true,
      verification: "unverified",
      harness: { kind: "acp", reported_cost_usd: 0.5 },
      model_calls: null,
      tokens: null,
    });
    const lavish = await runOf(does({ run: "true", kind: "edit" }, costs(2), { say: "Done." }), { mission });
    expect(await checksOf(lavish)).toEqual([
      "said: pass",
      "used: unknown",
      "cheap: fail",
      "limits.allowed_tools: fail",
    ]);
  });

  test.each([
    ["turn_limit", [{ run: "true" }, { run: "true" }, WAIT], { max_turns: 2 }],
    ["time_limit", [WAIT], { mission: { limits: { max_duration: "1s" } } }],
    ["budget", [costs(3), WAIT], { max_daily_cost_usd: 2 }],
    ["model", [{ stop: "max_tokens" }], {}],
  ])("is stopped by %s", async (failure, actions, rest) => {
    expect(await runOf(does(...actions), rest)).toMatchObject({ status: "failed", failure });
  });

  test("has each call counted, even under an id that it has used before", async () => {
    const start = (title) => ({ report: { sessionUpdate: "tool_call", toolCallId: "call_0", title, kind: "read" } });
    const end = { report: { sessionUpdate: "tool_call_update", toolCallId: "call_0", status: "completed" } };
    const run = await runOf(does(start("a"), end, end, start("b"), end, start("c"), WAIT), { max_turns: 3 });
    expect(run.failure).toBe("turn_limit");
    const calls = (await stepsOf(run.id)).filter(({ status }) => status === "succeeded");
    expect(calls.map(({ subject }) => subject)).toEqual(["a", "b"]);
  });

  test("that answers outside the protocol fails its run with the field", async () => {
    expect((await runOf(does({ stop: "finished" }))).error).toContain("session/prompt with no valid stopReason");
  });

  test("that crashes fails its run with what it printed", async () => {
    expect((await runOf(does({ exit: 7 }))).error).toMatch(/^child_executor_failed:acp.*exit code 7.*Something broke/s);
  });

  test.each(["resume", "load"])("goes on with its conversation after a restart, by %s", async (memory) => {
    const rules = [
      { on: "Add b", actions: [{ run: "touch b" }, costs(0.3), { say: "$PROMPTS" }] },
      { actions: [{ run: "touch a" }, costs(0.1)] },
    ];
    const { goal } = await goalFor(scriptedAcp({ memory, rules }));
    const first = await latestProposal(goal);
    await restartRuntime();
    await reins.proposals.requestChanges({ ...named(first), notes: "Add b." });
    const second = await latestProposal(goal);
    expect(pathsOf(second)).toEqual(["a", "b"]);
    expect(second.summary).toMatch(/^# Test goal.*\n---\n.*Add b/s);
    expect(await steeringOf(goal)).toEqual(["human: steered_in_place"]);
    expect(await reins.goals.get({ id: goal })).toMatchObject({ spent_usd: null, counted_usd: 0.3 });
  });

  test.each([
    ["none", ["human: fresh_dispatch"]],
    ["lost", ["human: steered_in_place", "step: fresh_dispatch"]],
  ])("gets a Fresh dispatch when its memory is %s", async (memory, decisions) => {
    const rules = [{ on: "Add b", actions: [{ run: "touch b" }] }, { actions: [{ run: "touch a" }] }];
    const { goal } = await goalFor(scriptedAcp({ memory, rules }));
    await reins.proposals.requestChanges({ ...named(await latestProposal(goal)), notes: "Add b." });
    expect(pathsOf(await latestProposal(goal))).toEqual(["b"]);
    expect(await steeringOf(goal)).toEqual(decisions);
  });

  const thenWaits = (on, memory = "resume") =>
    scriptedAcp({
      memory,
      rules: [{ on, actions: [{ run: "touch b" }, { say: "$PROMPTS" }] }, { actions: [{ run: "touch a" }, WAIT] }],
    });

  test("hears feedback in the middle of its work, in the same session", async () => {
    const { goal, run } = await goalFor(thenWaits("Add b", "none"));
    await untilCall(run);
    await reins.goals.signal({ id: goal, feedback: "Add b.", severity: "request_changes" });
    expect((await latestProposal(goal)).summary).toMatch(/^# Test goal.*\n---\n.*Add b/s);
    expect((await unitOf(goal)).run_ids).toEqual([run]);
  });

  test("is stopped by a pause, and goes on when resumed", async () => {
    const { goal, run } = await goalFor(thenWaits("You were stopped"));
    await untilCall(run);
    const { id } = await unitOf(goal);
    await reins.units.pause({ id });
    await quiet();
    expect(await reins.runs.get({ id: run })).toMatchObject({ status: "waiting", waiting_on: "Paused." });
    await reins.units.resume({ id });
    expect(pathsOf(await latestProposal(goal))).toEqual(["a", "b"]);
  });

  test("that cannot resume gets its files and a hand-over after a restart", async () => {
    const { goal, run } = await goalFor(thenWaits("## Hand-over", "none"));
    await untilCall(run);
    await restartRuntime();
    const proposal = await latestProposal(goal);
    expect(pathsOf(proposal)).toEqual(["a", "b"]);
    expect(proposal.summary).toContain("- shell touch a: succeeded");
  });

  test("is forked by a new session and a hand-over, or onto a model", async () => {
    const { goal, run } = await goalFor(thenWaits("## Hand-over"));
    await untilCall(run);
    const fork = await reins.units.fork({ id: (await unitOf(goal)).id, constraint: "Keep it small." });
    const proposal = await latestProposal(goal);
    expect(pathsOf(proposal)).toEqual(["a", "b"]);
    expect(proposal.summary).toMatch(/## Hand-over.*Keep it small/s);

    const model = await createAgent(inOrder({ text: "Nothing to add." }));
    const step = (await reins.runs.steps({ id: run })).items.findLast(({ content }) => content.kind === "tool");
    await reins.units.fork({ id: fork.forked_from, from: step.id, agent_id: model.id });
    await quiet();
    expect(model.requests()[0].messages).toEqual([{ role: "user", text: expect.stringContaining("shell touch a") }]);
  });

  test.each([
    ["in the sandbox", false],
    ["with no sandbox", true],
  ])("leaves no process behind when cancelled %s", async (_where, unconfined) => {
    if (unconfined) {
      hideSandbox();
    }
    const { sleep, running } = uniqueSleep();
    const harness = does({ run: `setsid ${sleep}` });
    const { goal } = await goalFor(harness, { allow_unconfined_commands: unconfined });
    await until(running);
    await reins.goals.cancel({ id: goal });
    await quiet();
    await expect.poll(running).toBe(0);
  });
});

describe("a request for permission", () => {
  const ASK = { run: "echo ran", ask: true };
  const statusesOf = async (id) => (await stepsOf(id)).flatMap((step) => (step.kind === "tool" ? step.status : []));

  test("waits in the inbox for each call, and the agent hears why one was refused", async () => {
    const rules = [{ on: "was not run", actions: [{ say: "$PROMPTS" }] }, { actions: [ASK, ASK] }];
    const id = await startRun(scriptedAcp({ rules }));
    const first = await openQuestion(id);
    expect((await reins.runs.get({ id })).status).toBe("waiting");
    expect(JSON.stringify(await reins.inbox.list({}))).toContain("echo ran");
    await reins.questions.answer({ id: first.id, allow: true });
    await reins.questions.answer({ id: (await openQuestion(id)).id, allow: false, answer: "Once is enough." });
    await quiet();
    expect(await statusesOf(id)).toEqual(["succeeded", "denied"]);
    expect((await reins.runs.get({ id })).output).toContain("A person refused it. Once is enough.");
    expect((await stepsOf(id)).filter(({ kind }) => kind === "session")).toHaveLength(1);
  });

  test("outlasts a restart, and is not asked twice", async () => {
    const id = await startRun(does({ say: "Asking." }, ASK));
    const question = await openQuestion(id);
    await restartRuntime();
    await reins.questions.answer({ id: question.id, allow: true });
    await quiet();
    expect((await reins.runs.get({ id })).status).toBe("succeeded");
    expect(await statusesOf(id)).toEqual(["succeeded"]);
  });

  test.each([
    ["succeeded", { auto_allow: ["execute"] }, {}, {}],
    ["denied", { auto_allow: ["execute"] }, { tools: ["read_file"] }, {}],
    ["denied", {}, {}, { simulation: true }],
  ])("needs no person where the policy settles it: %s, %#", async (status, harness, rest, given) => {
    const run = await runOf({ ...scriptedAcp({ rules: [{ on: "Work.", actions: [ASK] }] }), ...harness }, rest, given);
    expect(await statusesOf(run.id)).toEqual([status]);
  });
});
