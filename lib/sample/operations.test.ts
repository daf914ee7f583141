import { existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, expect, it, vi } from "vitest";
import { verify } from "@/lib/cli/verify";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { folderOf } from "@/lib/projects/store";
import * as singleRuns from "@/lib/runs/single-runs";
import { createActor } from "@/lib/testing/database";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { createAgent, quiet, reins, reinsAs, startGoal, withRuntime } from "@/lib/testing/runtime";
import { repositoryPath } from "./repository";
import { readState, writeState } from "./state";
import { stories } from "./stories";

withRuntime();

const GOALS = stories.filter((story) => "goal" in story).length;

afterEach(() => reins.sample.remove());

const TABLES = [
  ...["project", "provider", "agent", "agentRevision", "tally", "setting", "job", "reservation"],
  ...["goal", "unit", "proposal", "review", "question", "signal", "note"],
];

async function census() {
  await quiet();
  const counts = await Promise.all(TABLES.map(async (table) => [table, await db()[table].count()]));
  const events = await db().event.count({ where: { stream: { not: "instance" } } });
  return { ...Object.fromEntries(counts), events, folders: [repositoryPath(), folderOf("sample")].filter(existsSync) };
}

async function startDrafts(wait) {
  for (const { id } of (await reins.goals.list({ status: "draft" })).items) {
    await reins.goals.start({ id });
    await wait();
  }
}

it("loads once however often it is asked, labels its goals and leaves the instance's settings alone", async () => {
  const [{ goal_id }, again] = await Promise.all([reins.sample.load(), reins.sample.load()]);

  expect(again).toEqual({ goal_id });
  expect(await reins.sample.get()).toEqual({ loaded: true, goal_id });
  expect((await reins.goals.list({})).items.map(({ scripted }) => scripted)).toEqual(Array(GOALS).fill(true));
  expect((await reins.instance.get()).settings).toEqual({});
});

it("is for an admin to load and remove", async () => {
  const member = reinsAs(await createActor("member"));

  await expect(member.sample.load()).rejects.toMatchObject({ code: "forbidden" });
  await expect(member.sample.remove()).rejects.toMatchObject({ code: "forbidden" });
});

it.each([
  ["in mid-work", () => {}],
  ["once it waits for a person", quiet],
])("removed %s, leaves only runs with a whole chain of proofs", async (_when, wait) => {
  const before = await census();
  await reins.sample.load();
  await startDrafts(wait);

  expect(await reins.sample.remove()).toEqual({ loaded: false, goal_id: null });

  expect(await census()).toEqual(before);
  expect(readdirSync(dataPath("projects")).filter((name) => name !== ".store-id")).toEqual([]);
  for (const { id } of (await reins.runs.list({ limit: 200 })).items) {
    expect(await reins.proofs.get({ id })).toMatchObject({ signature_valid: true });
  }
  const chain = path.join(scratchFolder(), "chain.jsonl");
  writeFileSync(chain, await text((await reins.proofs.export()).body));
  expect(await verify(chain, {})).toMatchObject({ exitCode: 0 });
});

it("leaves nothing when a load fails", async () => {
  const before = await census();
  vi.spyOn(singleRuns, "startSingleRun").mockRejectedValueOnce(new Error("The disk is full."));

  await expect(reins.sample.load()).rejects.toThrow("The disk is full.");

  expect(await census()).toEqual(before);
});

it("starts afresh after a load that a crash cut short", async () => {
  await reins.sample.load();
  await transact(async (tx) => writeState(tx, { ...(await readState(tx)), openingId: null }));

  await reins.sample.load();

  expect((await reins.goals.list({})).items).toHaveLength(GOALS);
});

it("neither takes nor removes a project that has its id", async () => {
  await reins.projects.create({ id: "sample", repository: createRepository().path });
  const before = await census();

  await expect(reins.sample.load()).rejects.toThrow('your project "sample"');
  await reins.sample.remove();

  expect(await census()).toEqual(before);
  await reins.projects.remove({ id: "sample" });
});

it("stays while a person's own agent, goal or settings need it, and then keeps their finished goals", async () => {
  const own = await createAgent(() => ({ text: "Done." }));
  const { yaml } = await reins.agents.get({ id: own.id });
  await reins.sample.load();
  const finished = await startGoal({ agent_id: "sample-coder" });
  const draft = await reins.goals.create({ title: "Mine", objective: "Do it.", agent_id: "sample-coder" });
  await reins.agents.save({ id: own.id, yaml: `id: ${own.id}\nllm: {provider: sample, model: any}` });
  await reins.instance.update({ settings: { worker_agent_id: "sample-coder" } });
  const before = await census();

  await expect(reins.sample.remove()).rejects.toThrow(
    `Give the agent "${own.id}" another llm.provider. Finish or cancel the goal "Mine". Change the instance's worker_agent_id.`,
  );
  expect(await census()).toEqual(before);

  await reins.agents.save({ id: own.id, yaml });
  await reins.goals.cancel({ id: draft.id });
  await reins.instance.update({ settings: { worker_agent_id: null } });
  await reins.sample.remove();
  expect((await reins.goals.list({})).items.map(({ id }) => id)).toEqual([draft.id, finished]);
});
