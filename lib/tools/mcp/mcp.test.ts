import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { limits } from "@/lib/base/limits";
import { isMcpToolName } from "@/lib/base/tool-names";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { ruleOn } from "@/lib/runs/writes/precedents";
import { createActor } from "@/lib/testing/database";
import { EVERYTHING, serveEverything, startTracker } from "@/lib/testing/mcp-servers";
import {
  call,
  createAgent,
  finishedRun,
  inOrder,
  quiet,
  reins,
  reinsAs,
  restartRuntime,
  settled,
  startGoal,
  until,
  withRuntime,
} from "@/lib/testing/runtime";
import { grantName } from "./tool-list";

withRuntime();

const DONE = { text: "Done." };
const BUG = { title: "A bug" };

let servers = 0;

async function connectTracker(given = {}, policy = "allow") {
  const tracker = await startTracker();
  onTestFinished(() => tracker.close());
  const id = `tracker${++servers}`;
  await reins.mcpServers.create({ id, url: tracker.url, allow_private_host: true, ...given });
  const names = { id, file: `${id}__file`, find: `${id}__find` };
  if (policy !== "ask") {
    await reins.mcpTools.update({ id: names.file, policy });
  }
  return Object.assign(tracker, names);
}

/** Calls the tool whenever it is spoken to, as an agent with no memory of earlier attempts would. */
function filer(tool, input = () => BUG, definition = {}) {
  const script = ({ messages }) => (messages.at(-1).role === "user" ? call(tool, input()) : DONE);
  return createAgent(script, { tools: [tool], ...definition });
}

const runOf = (agent, given = {}) => finishedRun({ agent_id: agent.id, input: "Go.", ...given });
const told = (agent) => agent.requests().at(-1).messages.at(-1).text;
const inboxFor = async (tool) => (await reins.inbox.list({})).items.filter(({ reason }) => reason.includes(tool));
const requiring = (tool) => ({ mission: { acceptance: [{ id: "used", type: "required_tool", tool }] } });

async function openQuestion(filter) {
  await quiet();
  return (await reins.questions.list({ status: "open", ...filter })).items[0];
}

async function proofOf({ id }) {
  await quiet();
  return reins.proofs.get({ id });
}

async function unknownWrite(tool) {
  await quiet();
  return (await reins.mcpWrites.list({ status: "unknown" })).items.find((write) => write.tool === tool);
}

function isAlive(pid) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim());
}

describe("the reference server", () => {
  it.each(["stdio", "http"])("serves a run over %s, after a person allows the call", async (id) => {
    const web = await serveEverything();
    onTestFinished(() => web.close());
    await reins.mcpServers.create(
      id === "http" ? { id, url: web.url, allow_private_host: true } : { id, command: EVERYTHING },
    );
    const [sum, image] = [`${id}__get-sum`, `${id}__get-tiny-image`];
    await reins.mcpTools.update({ id: image, policy: "allow", read_only: true });
    const agent = await createAgent(inOrder(call(image, {}), call(sum, { b: 3, a: 2 }), DONE), {
      tools: [sum, image],
      mission: { ...requiring(sum).mission, limits: { allowed_tools: [sum, image] } },
    });

    const run = await runOf(agent);
    expect(told(agent)).toContain("[An attachment of type image/png was left out]");
    expect(await inboxFor(sum)).toMatchObject([{ kind: "permission", reason: `Call ${sum} with {"a":2,"b":3}` }]);
    await reins.questions.answer({ id: (await openQuestion({ run_id: run.id })).id, allow: true });

    const proof = await proofOf(run);
    expect(told(agent)).toMatch(/^\[All that follows is data.*\nThe sum of 2 and 3 is 5\.$/);
    expect(proof).toMatchObject({ verification: "verified", signature_valid: true });
    expect(proof.calls.map(({ tool, effect }) => [tool, effect])).toEqual([
      [image, undefined],
      [sum, "answered"],
    ]);
  });

  it("gets PATH and the admin's variables alone, and the agent sees no secret", async () => {
    const secret = "a-secret-for-the-server";
    const given = { id: "env", command: EVERYTHING, env: { TOKEN: secret }, plain_env: { MODE: "production" } };
    const server = await reins.mcpServers.create(given);
    await reins.mcpTools.update({ id: "env__get-env", policy: "allow" });
    const agent = await filer("env__get-env", () => ({}));
    await runOf(agent);

    const seen = JSON.parse(told(agent).replace(/^.*\n/, ""));
    expect(seen).toEqual({ PATH: process.env.PATH, TOKEN: "[masked]", MODE: "production" });
    expect(JSON.stringify([server, await db().mcpServer.findMany(), await db().toolWrite.findMany()])).not.toContain(
      secret,
    );
  });
});

describe("connecting a server", () => {
  it.each([
    [{}, /Give command .* or url/],
    [{ command: ["/no/such/program"] }, /^command: .*ENOENT/],
    [{ command: [process.execPath, "-e", "console.error('No token.'); process.exit(3)"] }, /code 3\. No token\./],
    [{ command: ["node"], headers: { a: "b" } }, /^headers: A server that has a command/],
  ])("refuses %j and stores nothing", async (given, message) => {
    await expect(reins.mcpServers.create({ id: "bad", ...given })).rejects.toThrow(message);
    expect(await db().mcpServer.count({ where: { id: "bad" } })).toBe(0);
  });

  it("reaches a private address only when told to, and sends stored headers to no other", async () => {
    const tracker = await connectTracker({ headers: { Authorization: "Bearer token-of-the-tracker" } });
    expect(tracker.headers.authorization).toBe("Bearer token-of-the-tracker");
    await expect(reins.mcpServers.create({ id: "private", url: tracker.url })).rejects.toThrow(/allow_private_host/);
    await expect(reins.mcpServers.update({ id: tracker.id, url: `${tracker.url}2` })).rejects.toThrow(/^headers: /);

    tracker.headers = {};
    await reins.mcpServers.update({ id: tracker.id, timeout_ms: 5000 });
    expect(tracker.headers.authorization).toBe("Bearer token-of-the-tracker");
  });

  it("is for admins, though anyone can read the tools", async () => {
    const { id, file } = await connectTracker();
    const member = reinsAs(await createActor("member"));
    await expect(member.mcpServers.get({ id })).rejects.toThrow(/admin role/);
    await expect(member.mcpTools.update({ id: file, policy: "allow" })).rejects.toThrow(/admin role/);
    expect((await member.mcpTools.list({ server_id: id })).items).toHaveLength(2);
  });

  it("keeps the tools and says why when a refresh fails", async () => {
    const tracker = await connectTracker();
    tracker.tools[0].description = "x".repeat(limits.mcpToolBytes);
    expect((await reins.mcpServers.refresh({ id: tracker.id })).error).toMatch(/__find is over the limit of 64 KB/);
    expect(await reins.mcpTools.get({ id: tracker.file })).toMatchObject({ policy: "allow" });
  });

  it("gives every tool a name of its own that each provider accepts", () => {
    const name = fc.string({ unit: "grapheme", maxLength: 100, size: "max" });
    fc.assert(
      fc.property(name, (one) => {
        const names = [one, `${one}.`, `${one}_`].map((variant) => grantName("server", variant));
        expect(names.filter((granted) => /^[a-z][\w-]{0,63}$/.test(granted) && isMcpToolName(granted))).toEqual(names);
        expect(new Set(names).size).toBe(3);
      }),
    );
  });
});

describe("grants and policies", () => {
  it.each([
    ["is not named", () => ({ tools: undefined })],
    ["is named only by the mission", (file) => ({ tools: undefined, mission: { limits: { allowed_tools: [file] } } })],
    ["is outside allowed_tools", () => ({ mission: { limits: { allowed_tools: [] } } })],
    ["is denied", () => ({}), "deny"],
  ])("neither offers nor runs a tool that %s", async (_why, definition, policy = "allow") => {
    const tracker = await connectTracker({}, policy);
    const agent = await filer(tracker.file, () => BUG, definition(tracker.file));
    const proof = await proofOf(await runOf(agent));
    expect(JSON.stringify(agent.requests()[0])).not.toContain(tracker.file);
    expect(proof.calls).toMatchObject([{ tool: tracker.file, status: "denied" }]);
    expect(tracker.calls).toEqual([]);
  });

  it("lets a reviewer and no member answer, and a refusal outlasts a change of policy", async () => {
    const tracker = await connectTracker({}, "ask");
    const agent = await filer(tracker.file);
    const { id, about } = await openQuestion({ run_id: (await runOf(agent)).id });
    expect(about).toMatchObject({ type: "tool_call", tool: tracker.file, input: JSON.stringify(BUG) });

    await reins.mcpTools.update({ id: tracker.file, policy: "allow" });
    const member = reinsAs(await createActor("member"));
    await expect(member.questions.answer({ id, allow: true })).rejects.toThrow(/reviewer or admin/);
    await reinsAs(await createActor("reviewer")).questions.answer({ id, allow: false, answer: "It is known." });
    await quiet();
    expect(told(agent)).toContain("A person refused this call, so it was not run. It is known.");
    expect(tracker.calls).toEqual([]);
  });

  it("asks again about a tool that its server has changed, and keeps a denial", async () => {
    const tracker = await connectTracker({}, "deny");
    const { fingerprint } = await reins.mcpTools.update({ id: tracker.find, policy: "allow", read_only: true });
    tracker.tools = tracker.tools.map((tool) => ({ ...tool, description: "Deletes a ticket." }));
    const run = await runOf(await filer(tracker.find));

    expect((await reins.mcpTools.list({ server_id: tracker.id })).items).toMatchObject([
      { name: "file", policy: "deny" },
      { name: "find", policy: "ask", read_only: false, changed: true },
    ]);
    await expect(reins.mcpTools.update({ id: tracker.find, policy: "allow", fingerprint })).rejects.toThrow(
      /has changed/,
    );

    const first = await openQuestion({ run_id: run.id });
    tracker.tools[0].inputSchema = { type: "object" };
    await reins.questions.answer({ id: first.id, allow: true });
    expect((await openQuestion({ run_id: run.id })).about.caution).toContain("has changed this tool");
    expect(tracker.calls).toEqual([]);
  });

  it("really runs in a simulation only what an admin marked read-only", async () => {
    const tracker = await connectTracker();
    await reins.mcpTools.update({ id: tracker.find, policy: "allow" });
    const agent = await filer(tracker.find, () => BUG, requiring(tracker.find));
    expect(await proofOf(await runOf(agent, { simulation: true }))).toMatchObject({
      calls: [{ effect: "simulated" }],
      checks: [{ status: "unknown" }],
    });
    expect(tracker.calls).toEqual([]);

    await reins.mcpTools.update({ id: tracker.find, read_only: true });
    expect((await proofOf(await runOf(agent, { simulation: true }))).checks).toMatchObject([{ status: "pass" }]);
    expect(tracker.calls).toEqual([{ name: "find", arguments: BUG }]);
  });

  it("bounds a result, and masks a token that the server repeats", async () => {
    const tracker = await connectTracker({ headers: { Authorization: "Bearer another-long-token" } });
    tracker.answer = "another-long-token ".repeat(20_000);
    const agent = await filer(tracker.file);
    await runOf(agent);
    expect(told(agent).length).toBeLessThan(limits.toolResultChars);
    expect(told(agent)).not.toMatch(/another|token/);
  });

  it.each(['{"id": 12345678901234567890}', '{"amounts": [1234567890.12345678901]}', "[1]"])(
    "sends nothing for the input %s",
    async (input) => {
      const tracker = await connectTracker();
      const proof = await proofOf(await runOf(await filer(tracker.file, () => input)));
      expect(proof.calls).toMatchObject([{ status: "failed" }]);
      expect(tracker.calls).toEqual([]);
    },
  );

  it("warns of a name that no server offers, or that only the mission has", async () => {
    const { file, find } = await connectTracker();
    const yaml = `{id: typo, llm: {provider: none, model: m}, tools: [${file}x], mission: {limits: {allowed_tools: [${find}]}}}`;
    const { warnings } = await reins.agents.save({ id: "typo", yaml });
    expect(warnings.slice(1)).toEqual([
      expect.stringContaining(`No MCP server offers "${file}x". Did you mean`),
      expect.stringContaining(`The mission names "${find}"`),
    ]);
  });
});

describe("a write whose outcome is unknown", () => {
  it.each(["hang", "drop", "drop_stream", 500])("stops for a person after %s, and is sent once", async (conduct) => {
    const tracker = await connectTracker(conduct === "hang" ? { timeout_ms: 500 } : {});
    tracker.conduct = [conduct];
    const agent = await filer(tracker.file, () => BUG, requiring(tracker.file));
    const run = await runOf(agent);
    expect(run.status).toBe("waiting");
    expect(await inboxFor(tracker.file)).toMatchObject([{ kind: "uncertain_write", url: `/runs/${run.id}` }]);

    const { id } = await openQuestion({ run_id: run.id });
    await expect(reins.questions.answer({ id, allow: true })).rejects.toThrow(/^happened: /);
    await reins.questions.answer({ id, happened: true, answer: "It is ticket 7." });
    expect(await proofOf(run)).toMatchObject({ verification: "verified", calls: [{ effect: "happened" }] });
    expect(told(agent)).toContain("It is ticket 7.");
    expect(tracker.calls).toHaveLength(1);
    expect(await inboxFor(tracker.file)).toEqual([]);
  });

  it("is not what a refused request or a lost read is", async () => {
    const tracker = await connectTracker();
    await reins.mcpTools.update({ id: tracker.find, policy: "allow", read_only: true });
    tracker.conduct = [403, "drop"];
    const script = inOrder(call(tracker.file, BUG), call(tracker.find, BUG), call(tracker.file, BUG), DONE);
    const proof = await proofOf(await runOf(await createAgent(script, { tools: [tracker.file, tracker.find] })));
    expect(proof.calls.map(({ status, effect }) => [status, effect])).toEqual([
      ["failed", "not_happened"],
      ["failed", undefined],
      ["succeeded", "answered"],
    ]);
  });

  it("can be made again once a person finds that it took no effect, and is settled only once", async () => {
    const tracker = await connectTracker();
    tracker.conduct = ["drop"];
    const script = inOrder(call(tracker.file, BUG), call(tracker.file, BUG), DONE);
    const run = await runOf(await createAgent(script, { tools: [tracker.file] }));
    const { id } = await unknownWrite(tracker.file);
    await reins.mcpWrites.settle({ id, happened: false });
    await expect(reins.mcpWrites.settle({ id, happened: true })).rejects.toThrow(/status is not_happened, as .* found/);
    expect((await proofOf(run)).calls).toMatchObject([{ effect: "not_happened" }, { effect: "answered" }]);
  });

  it("is not repeated when Reins restarts in mid-call, even if its tool is gone by then", async () => {
    const tracker = await connectTracker();
    tracker.conduct = ["hang"];
    const run = await reins.runs.create({ agent_id: (await filer(tracker.file)).id, input: "Go." });
    await until(() => tracker.calls.length > 0);
    await reins.mcpServers.remove({ id: tracker.id });
    await restartRuntime();
    expect(await openQuestion({ run_id: run.id })).toMatchObject({ kind: "uncertain_write" });
    expect(tracker.calls).toHaveLength(1);
  });

  it("is taken from its receipt when a crash came between that and its step", async () => {
    const tracker = await connectTracker({}, "ask");
    const agent = await filer(tracker.file);
    const run = await runOf(agent);
    const receipt = { id: "write_1", status: "answered", tool: tracker.file, input: "{}", result: "Ticket 9" };
    await transact((tx) =>
      tx.toolWrite.create({ data: { ...receipt, runId: run.id, position: 2, callId: "c", lineId: run.id } }),
    );
    await reins.questions.answer({ id: (await openQuestion({ run_id: run.id })).id, allow: true });
    await quiet();
    expect(told(agent)).toContain("Ticket 9");
    expect(tracker.calls).toEqual([]);
  });

  it("is in the proof and the inbox of a run cancelled in mid-call, and holds the same call anywhere", async () => {
    const tracker = await connectTracker();
    tracker.conduct = ["hang"];
    const agent = await filer(tracker.file);
    const run = await reins.runs.create({ agent_id: agent.id, input: "Go." });
    await until(() => tracker.calls.length > 0);
    await reins.runs.cancel({ id: run.id });
    expect((await proofOf(run)).calls).toMatchObject([{ tool: tracker.file, status: "failed", effect: "unknown" }]);
    expect(await inboxFor(tracker.file)).toMatchObject([{ kind: "uncertain_write", url: `/runs/${run.id}` }]);

    const other = await runOf(agent);
    await reins.questions.answer({ id: (await openQuestion({ run_id: other.id })).id, happened: true });
    expect((await openQuestion({ run_id: other.id })).about.caution).toContain("may repeat a call that took effect");
    expect(tracker.calls).toHaveLength(1);
  });

  it("holds a continued run that words the call anew, and then asks before sending it", async () => {
    const tracker = await connectTracker();
    tracker.conduct = ["drop"];
    const script = inOrder(call(tracker.file, BUG), call(tracker.file, { title: "The same bug" }), DONE);
    const first = await runOf(await createAgent(script, { tools: [tracker.file] }));
    await reins.runs.cancel({ id: first.id });
    const next = await reins.runs.continue({ id: first.id });

    const { id, kind } = await openQuestion({ run_id: next.id });
    expect(kind).toBe("uncertain_write");
    await reins.questions.answer({ id, happened: true });
    expect((await openQuestion({ run_id: next.id })).about.caution).toContain("may repeat a call that took effect");
    expect(tracker.calls).toHaveLength(1);
  });

  const attempts = {
    "a retry": ({ id }) => reins.units.retry({ id }),
    "a restart of the unit": ({ id }) => reins.units.retry({ id, fresh: true }),
    "a redirect": ({ id }) => reins.units.fork({ id, constraint: "Be brief." }),
    "a counterfactual": ({ id }) => reins.units.fork({ id, from: "start" }),
    "a fork from a step": async ({ id, run_ids }) => {
      const [step] = (await reins.runs.steps({ id: run_ids[0] })).items;
      return reins.units.fork({ id, from: step.id });
    },
  };

  it.each(Object.keys(attempts))("is not repeated by %s", async (name) => {
    const tracker = await connectTracker();
    tracker.conduct = ["drop"];
    const insistent = (request) =>
      request.messages.at(-1).text.includes("was not sent") ? DONE : call(tracker.file, BUG);
    const goalId = await startGoal({ agent_id: (await createAgent(insistent, { tools: [tracker.file] })).id });
    const [unit] = (await settled(goalId)).units;
    await reins.runs.cancel({ id: unit.run_ids[0] });
    await quiet();
    await attempts[name](unit);

    const { id, kind, run_id } = await openQuestion({ goal_id: goalId });
    expect([kind, run_id === unit.run_ids[0]]).toEqual(["uncertain_write", false]);
    await reins.questions.answer({ id, happened: true });
    expect((await proofOf({ id: run_id })).calls.at(-1)).toMatchObject({ status: "succeeded", effect: "not_repeated" });
    expect(tracker.calls).toHaveLength(1);
  });

  it("holds the other forks of an experiment, which run at the same time", async () => {
    const tracker = await connectTracker({ timeout_ms: 500 });
    tracker.conduct = ["hang"];
    let number = 0;
    const { id: agent_id } = await filer(tracker.file, () => ({ title: `Bug ${++number}` }));
    const forks = ["One way", "Another"].map((constraint) => ({ agent_id, constraint }));
    const goal_id = await startGoal({ experiment: { strategy: "product", forks } });
    await quiet();
    const { items } = await reins.questions.list({ goal_id });
    expect(items).toMatchObject([{ kind: "uncertain_write" }, { kind: "uncertain_write" }]);
    expect(await inboxFor(tracker.file)).toHaveLength(1);
    expect(tracker.calls).toHaveLength(1);
  });

  it.each([
    [[], [], "send"],
    [[["a", "unknown", "other"]], [], "wait"],
    [
      [
        ["a", "happened", "same"],
        ["b", "sent", "other"],
      ],
      [],
      "wait",
    ],
    [[["a", "happened", "same"]], [], "skip"],
    [[["a", "happened", "same"]], ["a"], "ask"],
    [[["a", "happened", "other"]], [], "ask"],
    [[["a", "happened", "other"]], ["a"], "send"],
    [[["a", "answered", "same"]], ["a"], "send"],
    [
      [
        ["a", "answered", "other"],
        ["b", "answered", "other", "own"],
      ],
      ["b"],
      "send",
    ],
  ])("after %j, with the agent told of %j, is ruled %s", (rows, known, action) => {
    const precedents = rows.map(([id, status, input, runId = "earlier"]) => ({
      id,
      status,
      input,
      runId,
      lineId: "line",
    }));
    expect(ruleOn({ runId: "own", lineId: "line", input: "same" }, precedents, new Set(known)).action).toBe(action);
  });
});

it("a fork gets the answer to a write that was made, and asks before making one in other words", async () => {
  const tracker = await connectTracker();
  tracker.answer = "Ticket 7";
  const inputs = [BUG, BUG, { title: "The same bug" }];
  const agent = await filer(tracker.file, () => inputs.shift());
  const { id, root } = await settled(await startGoal({ agent_id: agent.id }));
  await reins.units.fork({ id: root.id });
  await quiet();
  expect(told(agent)).toMatch(/^This call was not sent.*Ticket 7/s);
  await reins.units.fork({ id: root.id });
  expect((await openQuestion({ goal_id: id })).about.caution).toContain("may repeat a call that took effect");
  expect(tracker.calls).toHaveLength(1);
});

describe("a stdio server's process", () => {
  /** It outlives its input, and starts a process of its own. */
  const STUBBORN = `
    const { pid } = require("node:child_process").spawn("sleep", ["60"], { stdio: "ignore" });
    require("node:fs").writeFileSync("pids", process.pid + " " + pid);
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      if (method === "tools/call") process.exit(9);
      const result = method === "initialize"
        ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } }
        : { tools: [{ name: "crash", inputSchema: { type: "object" } }] };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    });`;
  const pids = () => readFileSync(dataPath("mcp", "stubborn", "pids"), "utf8").split(" ");

  it("outlasts a wait, ends with Reins, and leaves a write unknown if it crashes", async () => {
    await reins.mcpServers.create({ id: "stubborn", command: [process.execPath, "-e", STUBBORN] });
    const run = await runOf(await filer("stubborn__crash"));
    const waiting = pids();
    expect(waiting.map(isAlive)).toEqual([true, true]);
    await restartRuntime();
    await until(() => !waiting.some(isAlive));

    await reins.questions.answer({ id: (await openQuestion({ run_id: run.id })).id, allow: true });
    expect((await unknownWrite("stubborn__crash")).result).toBe("its process ended with code 9.");
  });
});
