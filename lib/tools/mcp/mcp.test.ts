import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { limits } from "@/lib/base/limits";
import { isMcpToolName } from "@/lib/base/tool-names";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { createActor } from "@/lib/testing/database";
import {
  BUG,
  connectTracker,
  DONE,
  filer,
  inboxFor,
  openQuestion,
  proofOf,
  requiring,
  runOf,
  told,
  unknownWrite,
} from "@/lib/testing/mcp-runs";
import { EVERYTHING, serveEverything } from "@/lib/testing/mcp-servers";
import {
  call,
  createAgent,
  inOrder,
  quiet,
  reins,
  reinsAs,
  restartRuntime,
  until,
  withRuntime,
} from "@/lib/testing/runtime";
import { grantName } from "./tool-list";

withRuntime();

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

  it("gives every tool a name of its own that each provider accepts", async () => {
    const name = fc.string({ unit: "grapheme", maxLength: 100, size: "max" });
    await fc.assert(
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
