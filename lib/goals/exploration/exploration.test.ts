import { symlinkSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { limits } from "@/lib/base/limits";
import { compareForks } from "@/lib/sample/stories/compare-forks";
import { needsSandbox } from "@/lib/testing/commands";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  gated,
  latestProposal,
  named,
  proposalsOf,
  reins,
  settled,
  startGoal,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import type { UnitView } from "../schema";
import { readClaim } from "./confidence";
import { coverageOf } from "./coverage";
import type { TrajectoryStep } from "./replay-schema";

withRuntime();

const { compare, files, trajectory } = reins.exploration;
const namesIn = ({ contenders }) => contenders.map(({ name }) => name);
const saying = (text, script) => (request) => {
  const reply = script(request);
  return reply.text ? { text } : reply;
};

describe("a stated confidence", () => {
  it.each([
    ["Done.\n\nConfidence: 85%", "Done.", 85],
    ["Done.\n\n**Confidence:** 72.5 %\n", "Done.", 72.5],
    ["- confidence = ~0%.\nDone.", "Done.", 0],
    ["Confidence: 10%\nOn second thought:\nConfidence: 60%", "Confidence: 10%\nOn second thought:", 60],
    ["My confidence is about 40%, since no test ran.", "My confidence is about 40%, since no test ran.", 40],
    ["Confidence: high", "Confidence: high", null],
    ["Confidence: 250%", "Confidence: 250%", null],
    ["Confidence: N%", "Confidence: N%", null],
    ["A 95% confidence interval.", "A 95% confidence interval.", null],
  ])("is read from %j", (reply, summary, confidence) => {
    expect(readClaim(reply)).toEqual({ summary, confidence });
  });

  it("is read from the last line, whatever comes before it", async () => {
    await fc.assert(
      fc.property(fc.string(), fc.integer({ min: 0, max: 100 }), (text, confidence) => {
        expect(readClaim(`${text}\nConfidence: ${confidence}%`)).toEqual({ summary: text.trim(), confidence });
      }),
    );
  });
});

it("keeps the files on which forks differ when the coverage is cut short", () => {
  const shared = Array.from({ length: limits.pageSize }, (_, index) => ({ path: `a${index}`, blob: "same" }));
  const { total, files } = coverageOf([shared, [...shared, { path: "z", blob: "own" }]]);
  expect([total, files.length]).toEqual([limits.pageSize + 1, limits.pageSize]);
  expect(files[0]).toMatchObject({ path: "z", identical: false, changes: [null, { blob: "own" }] });
});

describe("a comparison", () => {
  it("is the same from each of its units, before and after a pick", async () => {
    const project = await addProject();
    const mission = { goal: "Say so.", acceptance: [{ id: "says-done", type: "output_contains", value: "Done" }] };
    const sure = await createAgent(saying("Done.\nConfidence: 90%", writes({ "a.txt": "1\n", "b.txt": "1\n" })), {
      mission,
    });
    const silent = await createAgent(writes({ "a.txt": "1\n", "c.txt": "1\n2\n" }));
    const forks = [{ agent_id: sure.id }, { agent_id: silent.id }];
    const id = await startGoal({ project_id: project.id, experiment: { strategy: "multi_model", forks } });
    const { root, units } = await settled(id);
    const fromEach = () => Promise.all([root, ...units].map((unit) => compare({ id: unit.id })));

    const [open, ...others] = await fromEach();
    expect(others).toEqual([open, open]);
    expect(open).toMatchObject({ strategy: "multi_model", target_branch: "main", open: true, pick: null });
    expect(open.contenders).toMatchObject([
      { name: "Fork 1", model: sure.id, summary: "Done.", confidence: 90, checks: [{ status: "pass" }], can_win: true },
      { name: "Fork 2", confidence: null, checks: [], additions: 3, proposal: { file_count: 2 }, can_win: true },
    ]);
    expect(
      open.coverage.files.map(({ path, identical, changes }) => [path, identical, ...changes.map(Boolean)]),
    ).toEqual([
      ["b.txt", false, true, false],
      ["c.txt", false, false, true],
      ["a.txt", true, true, true],
    ]);

    const listedForks = async () => new Set((await proposalsOf(id)).map(({ fork }) => fork));
    expect(await listedForks()).toEqual(new Set([sure.id, silent.id]));

    await reins.goals.pickWinner({ id, unit_id: units[1].id, notes: "It is shorter." });
    await settled(id);
    expect(await listedForks()).toEqual(new Set([sure.id, silent.id]));
    const [decided, ...rest] = await fromEach();
    expect(rest).toEqual([decided, decided]);
    expect(decided).toMatchObject({ open: false, pick: { unit_id: units[1].id, notes: "It is shorter." } });
    expect(decided.contenders).toMatchObject([
      { name: "Fork 1", can_win: false, proposal: { status: "rejected" } },
      { name: "Fork 2", can_win: false, proposal: { status: "applied" } },
    ]);
  });

  it("shows a redirected fork once, in its own place, and offers only forks that have finished", async () => {
    const slow = gated(() => ({ text: "Late." }));
    const [first, second] = [await createAgent(slow.script), await createAgent(() => ({ text: "Early." }))];
    const forks = [{ agent_id: first.id }, { agent_id: second.id }];
    const id = await startGoal({ experiment: { strategy: "multi_model", forks } });
    const { units } = await reins.goals.get({ id });
    await until(async () => (await reins.units.get({ id: units[1].id })).status === "in_review");
    const successor = await reins.units.fork({ id: units[0].id, constraint: "Be brief." });

    expect((await compare({ id: units[0].id })).contenders).toMatchObject([
      { name: "Fork 1", unit: { id: successor.id }, can_win: false, commit: null },
      { name: "Fork 2", summary: "Early.", can_win: true, proposal: null },
    ]);
    slow.open();
    await settled(id);
  });

  it("puts landed work first as the original, which can be kept", async () => {
    const [project, agent] = [await addProject(), await createAgent(writes({ "a.txt": "1\n" }))];
    const id = await startGoal({ project_id: project.id, agent_id: agent.id });
    await reins.proposals.approve(named(await latestProposal(id)));
    const { root } = await settled(id);
    await expect(compare({ id: root.id })).rejects.toThrow("This unit has no fork");

    const fork = await reins.units.fork({ id: root.id, from: "start" });
    await settled(id);
    const comparison = await compare({ id: fork.id });
    expect(namesIn(comparison)).toEqual(["Original", "Fork 1"]);
    expect(comparison).toMatchObject({ strategy: null, contenders: [{ can_win: true }, { can_win: true }] });
  });
});

describe("a replay", () => {
  let goalId: string;
  let unit: UnitView;
  let steps: TrajectoryStep[];

  beforeAll(async () => {
    const repository = createRepository({
      "README.md": "# Test\n",
      "src/*.txt": "A star.\n",
      "src/line\nbreak.txt": "Two lines.\n",
      "src/zone/deep.txt": "Deep.\n",
      "logo.png": Buffer.from([1, 0, 2]),
      "huge.txt": "x".repeat(limits.diffFileBytes + 1),
    });
    symlinkSync("../outside", path.join(repository.path, "link"));
    repository.commit();
    const agent = await createAgent(({ turn }) =>
      turn < 2 ? call("write_file", { path: "count.txt", content: `${turn + 1}\n` }) : { text: "Done." },
    );
    goalId = await startGoal({ project_id: (await addProject({}, repository)).id, agent_id: agent.id });
    unit = (await settled(goalId)).root;
    steps = (await trajectory({ id: unit.run_ids[0] })).items;
  });

  it("shows a file as each step left it", async () => {
    const read = ({ id }) =>
      files({ id, path: "count.txt" }).then(
        ({ text }) => text,
        ({ code }) => code,
      );
    expect(await Promise.all(steps.map(read))).toEqual(["not_found", "not_found", "1\n", "1\n", "2\n", "2\n"]);
  });

  it("lists a folder a page at a time, with its folders first", async () => {
    const first = await files({ id: steps[0].id, path: "src", limit: 2 });
    const second = await files({ id: steps[0].id, path: "src", limit: 2, cursor: first.next_cursor });
    expect(first.items).toEqual([
      { name: "zone", kind: "folder", bytes: null },
      { name: "*.txt", kind: "file", bytes: 8 },
    ]);
    expect(second).toMatchObject({ items: [{ name: "line\nbreak.txt" }], next_cursor: null });
  });

  it.each([
    ["src/*.txt", { kind: "text", bytes: 8, text: "A star.\n" }],
    ["src/line\nbreak.txt", { kind: "text", bytes: 11, text: "Two lines.\n" }],
    ["logo.png", { kind: "binary", bytes: 3 }],
    ["huge.txt", { kind: "too_large", bytes: limits.diffFileBytes + 1 }],
    ["link", { kind: "link", bytes: 10, text: "../outside" }],
  ])("reads %j for what it is", async (path, expected) => {
    expect(await files({ id: steps[0].id, path })).toEqual(expected);
  });

  it.each(["..", "src/../..", "/src", "src/", "./src", "a\0b"])("refuses the path %j", async (path) => {
    await expect(files({ id: steps[0].id, path })).rejects.toMatchObject({ code: "BAD_REQUEST" });
  });

  it("begins a fork's trajectory with the steps up to the one that it went on from", async () => {
    const fork = await reins.units.fork({ id: unit.id, from: steps[2].id });
    await settled(goalId);
    const [id] = (await reins.units.get({ id: fork.id })).run_ids;
    const first = await trajectory({ id, limit: 2 });
    const all = [...first.items, ...(await trajectory({ id, cursor: first.next_cursor })).items];

    expect(all.slice(0, 3)).toEqual(steps.slice(0, 3));
    expect(all.slice(3).map((step) => step.id)).toEqual((await reins.runs.steps({ id })).items.map((step) => step.id));
  });

  it("says why a run with no project has no files", async () => {
    const run = await finishedRun({ agent_id: (await createAgent(() => ({ text: "Hello." }))).id, input: "Greet." });
    const [step] = (await trajectory({ id: run.id })).items;
    await expect(files({ id: step.id })).rejects.toThrow("its run had no project");
  });
});

it("the sample's experiment waits for Pick Winner with three tested forks", async (context) => {
  await needsSandbox(context);
  await reins.sample.load();
  const { id } = (await reins.goals.list({})).items.find(({ title }) => title === compareForks.goal.title);
  await reins.goals.start({ id });
  const { status, root } = await settled(id);

  expect(status).toBe("waiting");
  expect((await compare({ id: root.id })).contenders).toMatchObject(
    [90, 99, 75].map((confidence) => ({ confidence, can_win: true, proposal: { evidence: [{ exit_code: 0 }] } })),
  );
  await reins.sample.remove();
  await expect(reins.goals.get({ id })).rejects.toThrow("There is no goal");
});
