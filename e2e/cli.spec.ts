import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect } from "@playwright/test";
import { createRepository, openRepository, scratchFolder } from "@/lib/testing/repository";
import { freePort, startServer } from "@/lib/testing/server";
import { createFirstAdmin, expectAccessible, press } from "./steps";
import { ESCAPES, test } from "./terminal-fixture";

const ACTIVE = /[^\P{Cc}\n\t]|\u202e/u;

function valuesIn(out) {
  return out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("reins leads from a sentence in a repository to a landed commit, and says why it is there", async ({ world }) => {
  const { reins, api } = world;
  const repository = await world.addProject("daily");
  const here = { cwd: repository.path };
  expect(await reins(["doctor"], here)).toMatchObject({ code: 0, out: expect.stringContaining("repository is daily") });

  const run = await reins(["run", "Leave a note", "--watch"], here);
  const [proposal] = (await api.get("/proposals?project_id=daily")).items;
  expect(run).toMatchObject({ code: 0, err: "", out: expect.stringContaining(`reins approve ${proposal.id}`) });
  expect(run.out).toContain("note.txt");
  expect((await api.get(`/goals/${proposal.goal_id}/events`)).items[0].via).toBe("cli");
  expect((await reins(["inbox"])).out).toMatch(/review +Leave a note/);

  const shown = await reins(["approve", proposal.goal_id]);
  expect(shown).toMatchObject({ code: 2, err: expect.stringContaining(`--commit ${proposal.commit.slice(0, 12)}`) });
  expect((await reins(["approve", proposal.id, "--commit", proposal.base_commit])).code).toBe(5);
  expect((await reins(["approve", proposal.id, "--commit", proposal.commit.slice(0, 12)])).code).toBe(0);
  const watched = await reins(["watch", proposal.goal_id, "--json"]);
  expect(valuesIn(watched.out).at(-1).status).toBe("succeeded");

  const why = await reins(["why", "note.txt:1"], here);
  expect(why.out).toMatch(new RegExp(`Leave a note.*${proposal.run_ids[0]}.*Approved by`, "s"));
  const json = await reins(["proposal", "get", proposal.id, "--json"]);
  expect(JSON.parse(json.out).summary).toContain(ESCAPES);
  expect(run.out + shown.err + why.out + json.out).not.toMatch(ACTIVE);
});

test("on a terminal, a person approves the commit that they were shown and no later one", async ({ world }) => {
  await world.addProject("shown");
  const first = await world.propose("shown");
  const reviseThenAgree = async () => {
    await world.api.post(`/goals/${first.goal_id}/signals`, { feedback: "Once more." });
    await world.pendingProposal(first.goal_id);
    return "y";
  };
  const stale = await world.onTerminal(["approve", first.goal_id], [() => "d", reviseThenAgree]);
  expect(stale).toMatchObject({ code: 5, out: expect.stringContaining("+1 \\u001b]0;title") });
  expect(stale.out).not.toContain("\u001b]");

  const second = await world.pendingProposal(first.goal_id);
  expect((await world.onTerminal(["approve", first.goal_id], [() => ""])).code).toBe(1);
  expect((await world.onTerminal(["approve", first.goal_id], [() => "y"])).code).toBe(0);
  expect((await world.api.get(`/proposals/${second.id}`)).approved_by).not.toBeNull();
});

test("a watch outlasts a restart of the server, and misses and repeats nothing", async ({ world }) => {
  const { server, gate, model } = world;
  let answer: () => void;
  gate.opened = new Promise((resolve) => {
    answer = resolve;
  });
  const asked = model.requests.length;
  await world.addProject("restarted");
  const watching = world.reins(["run", "Leave a note", "--project", "restarted", "--watch", "--json"]);
  await expect.poll(() => model.requests.length).toBeGreaterThan(asked);
  await server.stop();
  answer();
  world.server = await startServer({ dataDir: server.dataDir, env: { PORT: new URL(server.url).port } });

  const { code, out, err } = await watching;
  expect({ code, err }).toEqual({ code: 0, err: "The connection was lost. Trying again.\n" });
  const values = valuesIn(out);
  const { id, status } = values.pop();
  expect(status).toBe("waiting");
  expect(values).toEqual((await world.api.get(`/goals/${id}/events`)).items);
});

test("agents and tasks come from files, and each kind of failure has its exit code", async ({ world }) => {
  const { reins } = world;
  const cwd = scratchFolder();
  writeFileSync(path.join(cwd, "helper.yaml"), "\uFEFFid: helper\r\nllm: {provider: local, model: any}\r\n");
  writeFileSync(
    path.join(cwd, "Two steps.yaml"),
    "- {id: 1, prompt: Ask first}\n- {id: 2, prompt: Go, depends_on: [1]}",
  );
  expect((await reins(["agent", "apply", "helper.yaml"], { cwd })).out).toMatch(/^helper: created/);
  expect((await reins(["agent", "apply", "helper.yaml"], { cwd })).out).toMatch(/^helper: unchanged/);

  const stuck = await reins(["goal", "create", "--tasks", "Two steps.yaml", "--watch"], { cwd });
  expect(stuck).toMatchObject({
    code: 7,
    out: expect.stringMatching(/Started Two steps[\s\S]*\[1\] Asks: Which note/),
  });
  expect((await reins(["goals", "list", "--status", "waiting"])).out).toMatch(
    /^ID +STATUS +TITLE.*\ngoal_\w+ +waiting +Two/,
  );
  expect(JSON.parse((await reins(["agents", "list", "--all", "--json"])).out).items).toHaveLength(2);

  const failures = [
    [2, "Standard input: Line 2", ["goal", "create", "--tasks", "-"], { input: "- id: a\n  promt: Go\n  prompt: Go" }],
    [2, "reins runs list", ["run", "list"]],
    [2, "No project uses this repository", ["run", "Fix it"], { cwd: createRepository().path }],
    [2, "Cannot check", ["verify", "missing.jsonl"]],
    [3, "Set REINS_TOKEN", ["me"], { REINS_TOKEN: "" }],
    [3, "member or admin", ["run", "Fix it", "--no-project"], { REINS_TOKEN: await world.token("viewer") }],
    [4, '"code":"not_found"', ["goal", "get", "goal_none", "--json"]],
    [6, "cannot be reached", ["inbox"], { REINS_URL: `http://127.0.0.1:${await freePort()}` }],
  ];
  for (const [code, words, args, options] of failures) {
    expect(await reins(args, options)).toEqual({ code, out: "", err: expect.stringContaining(words) });
  }
});

test("git fetches branches and proposals with a token, and can neither push nor see the rest", async ({ world }) => {
  const { exec, server } = world;
  const repository = await world.addProject("served");
  const proposal = await world.propose("served");
  const token = await world.token("viewer");
  const address = (secret) => `${server.url.replace("//", `//any:${secret}@`)}/api/git/served.git`;
  const cwd = scratchFolder();
  const git = (...args) => exec("git", args, { cwd });
  const tip = repository.commit({ "later.txt": "Later\n" });

  expect((await git("clone", address(token), ".")).code).toBe(0);
  const listed = [`${tip}\tHEAD`, `${tip}\trefs/heads/main`, `${proposal.commit}\trefs/proposals/${proposal.id}`];
  expect((await git("ls-remote")).out.trim().split("\n")).toEqual(listed);
  // With this many commits of its own to offer, git compresses its request.
  const clone = openRepository(cwd);
  for (let count = 0; count < 60; count += 1) {
    clone.git("commit", "--allow-empty", "--message", "Local work");
  }
  expect((await git("fetch", "origin", `refs/proposals/${proposal.id}`)).code).toBe(0);
  expect(clone.git("show", "FETCH_HEAD:note.txt")).toContain(ESCAPES);
  expect((await exec("git", ["clone", "--depth=1", address(token)])).code).toBe(0);

  const checkpoint = (await world.api.get(`/runs/${proposal.run_ids[0]}`)).head_commit;
  const want = (id) =>
    fetch(`${server.url}/api/git/served.git/git-upload-pack`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: `0032want ${id}\n00000009done\n`,
    }).then((response) => response.text());
  expect(await want(proposal.commit)).toContain("PACK");
  expect(await want(checkpoint)).toContain("not our ref");
  expect(await want(clone.git("rev-parse", "FETCH_HEAD^{tree}"))).toContain("Only the commits");
  expect((await fetch(`${server.url}/api/git/served.git/config`)).status).toBe(404);
  expect((await git("push", address(server.token), "HEAD:main")).err).toContain("An API token cannot push");
  expect((await git("ls-remote", address("wrong"))).err).toContain("Authentication failed");
});

test("the review page's commands check a proposal out, and run none of its hooks", async ({ world, page }) => {
  const { reins, server } = world;
  const repository = await world.addProject("tried");
  const proposal = await world.propose("tried");
  await page.goto(server.setupLink);
  await createFirstAdmin(page);
  await page.goto(`${server.url}/reviews/${proposal.id}`);
  await press(page, "Try it locally");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(`reins checkout ${proposal.id}`);
  await expect(dialog).toContainText(`git fetch ${server.url}/api/git/tried.git refs/proposals/${proposal.id}`);
  await expectAccessible(page);

  const cwd = scratchFolder();
  expect((await reins(["checkout", proposal.id, "--branch", "not valid"], { cwd })).code).toBe(5);
  expect((await reins(["checkout", proposal.id], { cwd })).code).toBe(0);
  expect(readFileSync(path.join(cwd, "tried/note.txt"), "utf8")).toContain(ESCAPES);
  expect((await reins(["checkout", proposal.id], { cwd: createRepository({ other: "" }).path })).code).toBe(5);

  const here = { cwd: repository.path };
  writeFileSync(path.join(repository.path, ".git/hooks/post-checkout"), "#!/bin/sh\ntouch hooked", { mode: 0o755 });
  repository.write({ "note.txt": "Mine\n" });
  expect(await reins(["checkout", proposal.id], here)).toMatchObject({
    code: 5,
    err: expect.stringContaining("note.txt"),
  });
  repository.git("clean", "--force");
  expect((await reins(["checkout", proposal.id, "--branch", "try"], here)).code).toBe(0);
  expect(repository.git("rev-parse", "HEAD", "try")).toBe(`${proposal.commit}\n${proposal.commit}`);
  expect(existsSync(path.join(repository.path, "hooked"))).toBe(false);
});

async function assistant({ url }, token) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), { requestInit }));
  const use = async (name, input) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { client, use };
}

test("an assistant creates, follows and steers a goal over MCP, within an agent's bounds", async ({ world }) => {
  await world.addProject("assisted", { max_auto_retries: 2 });
  const { client, use } = await assistant(world.server, world.server.token);
  const { id } = await use("goals_create", {
    title: "Note",
    objective: "Do.",
    project_id: "assisted",
    agent_id: "coder",
  });
  await use("goals_start", { id });
  await world.pendingProposal(id);
  expect(await use("goals_signal", { id, feedback: "Once more." })).toMatchObject({ decision: "steered_in_place" });
  const proposal = await world.pendingProposal(id);
  expect(await use("goals_signal", { id, feedback: "And again." })).toMatchObject({ decision: "proceeded" });
  expect(await use("goals_signal", { id, feedback: "Start over.", fresh: true })).toMatchObject({ code: "forbidden" });

  const { items } = await use("goals_events", { id });
  const signals = items.filter(({ type }) => type === "steering.received").map(({ via, data }) => [via, data.source]);
  expect(signals).toEqual([
    ["mcp", "agent"],
    ["mcp", "agent"],
  ]);
  expect(await use("proposals_get", { id: proposal.id })).toMatchObject({ status: "pending" });
  expect(await use("proofs_get", { id: proposal.run_ids[0] })).toMatchObject({ signature_valid: true });
  expect((await use("goals_get", { idd: id })).message).toContain('Did you mean "id"?');
  await client.close();
});

test("even an admin's token reaches no decision over MCP, and a viewer's only reads", async ({ world }) => {
  await world.addProject("guarded");
  const { id, commit } = await world.propose("guarded");
  const writes = async (client) =>
    (await client.listTools()).tools.filter((tool) => !tool.annotations.readOnlyHint).map(({ name }) => name);

  const admin = await assistant(world.server, world.server.token);
  expect((await writes(admin.client)).sort()).toEqual([
    "goals_cancel",
    "goals_create",
    "goals_signal",
    "goals_start",
    "units_pause",
  ]);
  await expect(admin.use("proposals_approve", { id, commit })).rejects.toThrow("no such tool");
  const goal = { title: "Note", objective: "Do.", project_id: "guarded" };
  const settings = {
    workspace_review_policy: "agent_approval",
    task_review_policy: "agent_approval",
    reviewer_agent_id: "coder",
  };
  for (const looser of [{ agent_id: "coder", settings }, { tasks: [{ id: "a", prompt: "Do.", settings }] }]) {
    expect((await admin.use("goals_create", { ...goal, ...looser })).message).toContain("looser than the gate");
  }

  const viewer = await assistant(world.server, await world.token("viewer"));
  expect(await writes(viewer.client)).toEqual([]);
  expect(await viewer.use("me")).toMatchObject({ roles: ["viewer"] });
  expect(await viewer.use("goals_create", { ...goal, agent_id: "coder" })).toMatchObject({ code: "forbidden" });
  await expect(assistant(world.server, "wrong")).rejects.toThrow("not known here");
  await Promise.all([admin.client.close(), viewer.client.close()]);
});
