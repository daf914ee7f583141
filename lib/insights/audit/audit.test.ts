import { call, isProcedure, Procedure, traverseContractProcedures } from "@orpc/server";
import { expect, test } from "vitest";
import { router } from "@/lib/api/router";
import { limits } from "@/lib/base/limits";
import { transact } from "@/lib/platform/db/transact";
import { append, INSTANCE } from "@/lib/platform/events/log";
import { createActor } from "@/lib/testing/database";
import { addProject, createAgent, named, propose, quiet, reins, reinsAs, withRuntime } from "@/lib/testing/runtime";
import { describeAction } from "./describe-action";

withRuntime();

const actionsOf = async (filter) => (await reins.audit.list(filter)).items.map(({ action }) => action).reverse();

async function exported(query) {
  const { headers, body } = await reins.audit.export(query);
  return { headers, lines: (await new Response(body).text()).trimEnd().split(/\r?\n/) };
}

/** One transaction, so they all share a millisecond. */
function crowd(by, count) {
  return transact(async (tx) => {
    for (let index = 0; index < count; index += 1) {
      const place = { stream: `goal_${by.id}${index % 3}`, by };
      append(tx, place, { type: "goal.edited", data: { fields: [`field ${index}`] } });
    }
  });
}

test("every operation that writes is audited, even if its own work records nothing", async () => {
  const actor = { ...(await createActor("admin")), via: "cli" };
  const expected = [];
  const idle = [];
  traverseContractProcedures({ router, path: [] }, ({ contract }) => {
    const { route } = contract["~orpc"];
    expect(isProcedure(contract)).toBe(true);
    const emptied = { inputSchema: undefined, outputSchema: undefined, handler: () => ({ id: "made" }) };
    idle.push(new Procedure({ ...contract["~orpc"], ...emptied }));
    if (route.method !== "GET" && contract !== router.proposals.markViewed) {
      expected.push({ via: "cli", data: { operation: `${route.method} ${route.path}` } });
    }
  });
  for (const procedure of idle) {
    await call(procedure, { id: "given" }, { context: { actor } });
  }
  const { items } = await reins.audit.list({ actor_id: actor.id, limit: limits.pageSize });
  expect(expected.length).toBeGreaterThan(80);
  expect(items.reverse()).toMatchObject(expected);
});

test("each act is told once in plain words, with its page, and a refused one is not told", async () => {
  const actor = { ...(await createActor("admin")), via: "web" };
  const mine = reinsAs(actor);
  const agent = await createAgent(() => ({ text: "Done." }));
  const run = await mine.runs.create({ agent_id: agent.id, input: "Say done." });
  await quiet();
  await mine.providers.test({ id: agent.id, model: agent.id });
  await mine.agents.snapshot({ id: agent.id });
  await mine.agents.freeze({ id: agent.id, reason: "It rambles." });
  await expect(mine.runs.create({ agent_id: agent.id, input: "Again." })).rejects.toThrow("frozen");

  const { items } = await reins.audit.list({ actor_id: actor.id });
  expect(items.toSorted((a, b) => a.kind.localeCompare(b.kind))).toMatchObject([
    { action: `froze the agent ${agent.id}`, detail: "It rambles.", url: `/agents/${agent.id}` },
    { action: "tested a model", data: { operation: "POST /providers/{id}/test", id: agent.id } },
    { action: `took the snapshot ${agent.id} v1` },
    {
      action: `started a run of ${agent.id}`,
      url: `/runs/${run.id}`,
      via: "web",
      actor: { id: actor.id, name: actor.name },
    },
  ]);
});

test.each([
  ["goal.status", { status: "running", reason: null }, "started the goal"],
  ["unit.status", { status: "paused", reason: null }, "paused the task “Sort”"],
  ["unit.status", { status: "cancelled", reason: null }, "cancelled the task “Sort”"],
  ["write.status", { tool: "post", status: "not_happened", reason: null }, "said that a call of post had no effect"],
  ["change.status", { status: "draft", reason: null }, "prepared an outside change"],
  ["change.status", { status: "draft", reason: "Nothing was written." }, "dismissed an outside change"],
  ["record.changed", { kind: "token", id: "token_1", action: "removed" }, "revoked an API token"],
  ["record.changed", { kind: "agent", id: "coder", action: "updated" }, "changed the agent coder"],
])("%s %j is told as what the person did", (type, data, words) => {
  expect(describeAction({ type, data }, { url: null, task: "Sort" }).action).toBe(words);
});

test("filters narrow by person, interface, kind, goal and time, and what agents do is left out", async () => {
  const proposal = await propose(await addProject(), { "a.txt": "a" });
  const reviewer = { ...(await createActor("reviewer")), via: "mcp" };
  await reinsAs(reviewer).proposals.approve({ ...named(proposal), notes: "Good." });
  await quiet();
  const { goal_id } = proposal;

  const [review] = (await reins.audit.list({ goal_id, kind: "proposal.reviewed" })).items;
  expect(review).toMatchObject({ action: "approved a proposal", detail: "Good.", goal: { title: "Test goal" } });
  expect(await actionsOf({ goal_id, via: "api" })).toEqual(expect.arrayContaining(["created the goal"]));
  expect(await actionsOf({ goal_id, via: "mcp" })).toEqual(await actionsOf({ actor_id: reviewer.id }));
  expect(await actionsOf({ goal_id, since: review.created_at })).toEqual(await actionsOf({ actor_id: reviewer.id }));
  expect(await actionsOf({ goal_id, before: review.created_at })).toEqual(await actionsOf({ goal_id, via: "api" }));
  expect(await actionsOf({ goal_id })).not.toContain("marked a proposal applied");
});

test("a failed sign-in is listed, though nobody was signed in", async () => {
  const data = { action: "sign_in_failed", email: "nobody@example.com", detail: null };
  await transact(async (tx) => append(tx, { stream: INSTANCE, via: "web" }, { type: "access.changed", data }));
  expect((await reins.audit.list({ kind: "access.changed" })).items).toMatchObject([
    { actor: null, action: "failed to sign in as nobody@example.com" },
  ]);
});

test("pages and exports hold each entry once, though many share a millisecond and more arrive", async () => {
  const actor = await createActor("member");
  const count = 2 * limits.pageSize + 1;
  await crowd(actor, count);
  const filter = { actor_id: actor.id };
  const { headers, lines } = await exported({ ...filter, format: "jsonl" });
  expect(headers["content-disposition"]).toBe('attachment; filename="reins-audit.jsonl"');
  expect(new Set(lines.map((line) => JSON.parse(line).detail)).size).toBe(count);
  expect((await exported(filter)).lines).toHaveLength(count + 1);

  const seen = [];
  let cursor: string | null | undefined;
  while (cursor !== null) {
    const page = await reins.audit.list({ ...filter, cursor, limit: 70 });
    seen.push(...page.items);
    cursor = page.next_cursor;
    await crowd(actor, 1);
  }
  expect(seen).toEqual(lines.map((line) => JSON.parse(line)));
});

test("an export that matches nothing is a heading alone", async () => {
  expect((await exported({ actor_id: "nobody" })).lines).toEqual([expect.stringMatching(/^"created_at",.*"url"$/)]);
});

test("a bad cursor or time is refused, and so is a member", async () => {
  await expect(reins.audit.list({ cursor: "yesterday" })).rejects.toThrow("cursor: Give the next_cursor");
  await expect(reins.audit.list({ since: "2027-02-30" })).rejects.toMatchObject({ code: "BAD_REQUEST" });
  await expect(reinsAs(await createActor("member")).audit.export({})).rejects.toMatchObject({ code: "forbidden" });
});
