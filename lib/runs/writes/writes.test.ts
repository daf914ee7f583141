import { describe, expect, it } from "vitest";
import { transact } from "@/lib/platform/db/transact";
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
import {
  call,
  createAgent,
  inOrder,
  quiet,
  reins,
  restartRuntime,
  settled,
  startGoal,
  until,
  withRuntime,
} from "@/lib/testing/runtime";
import { ruleOn } from "./precedents";

withRuntime();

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
