import { ulid } from "ulid";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time-units";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { withinOneDay } from "@/lib/testing/one-day";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  inOrder,
  latestProposal,
  named,
  quiet,
  reins,
  startGoal,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import { dayOf, madeIn, periodOf } from "./period";
import { storeTotals } from "./stored-totals";

withRuntime();

/** Stores today's totals as if it were over, so whatever happens next is a late change to a stored day. */
const endDay = () => storeTotals(new Date(Date.now() + DAY_MS), new AbortController().signal);

async function groupOf(name, query = {}) {
  const { groups } = await reins.insights.get(query);
  await endDay();
  expect((await reins.insights.get(query)).groups).toEqual(groups);
  return groups.find((group) => group.name === name);
}

/** Each proposal of it changes a file of its own. */
function createWriter(options) {
  let count = 0;
  const script = writes(() => ({ [`${crypto.randomUUID()}.txt`]: String(count++) }));
  return createAgent(script, options);
}

async function decide(verdict, goalId) {
  const proposal = await latestProposal(goalId);
  await endDay();
  await reins.proposals[verdict]({ ...named(proposal), notes: "Reviewed." });
  await quiet();
  return proposal;
}

test("acceptance, first passes, landings, reverts, waits and cost follow what people decided", async () => {
  const [project, agent] = [await addProject(), await createWriter()];
  const start = () => startGoal({ project_id: project.id, agent_id: agent.id });
  const landed = await decide("approve", await start());
  const revised = await start();
  await decide("requestChanges", revised);
  await decide("approve", revised);
  await decide("reject", await start());
  const cancelled = await start();
  await quiet();
  await reins.goals.cancel({ id: cancelled });
  await decide("approve", (await reins.proposals.revert({ id: landed.id })).goal_id);
  await finishedRun({ agent_id: agent.id, input: "Pretend.", simulation: true });

  const runs = (await reins.runs.list({ agent_id: agent.id })).items.filter(({ simulation }) => !simulation);
  const spent = runs.reduce((sum, run) => sum + run.cost_usd, 0);
  expect(spent).toBeGreaterThan(0);
  const figures = {
    runs: 5,
    acceptance: { count: 2, of: 4, rate: 0.5 },
    first_pass: { count: 1, of: 3 },
    landed: 2,
    reverts: { count: 1, of: 2 },
    waits: { count: 4 },
    spent_usd: expect.closeTo(spent, 6),
    cost_per_landed_usd: expect.closeTo(spent / 2, 6),
  };
  expect(await groupOf(agent.id)).toMatchObject(figures);
  expect(await groupOf(`${agent.id}/${agent.id}`, { by: "model" })).toMatchObject(figures);
  expect(await groupOf(`${agent.id}@${runs[0].revision.slice(0, 12)}`, { by: "revision" })).toMatchObject(figures);
  expect(await groupOf(agent.id, { until: "2020-01-01" })).toBeUndefined();
});

test("a team's change lands once in all and once for each of its agents, and its promotion adds nothing", async () => {
  const project = await addProject({ target: "candidate" });
  const agents = [await createWriter(), await createWriter()];
  const before = (await reins.insights.get({})).total.landed;
  const tasks = agents.map(({ id }, index) => ({ id: `t${index}`, title: "Write", agent_id: id, prompt: "Write." }));
  const goal_id = await startGoal({ project_id: project.id, tasks });
  for (const _ of ["task", "task", "workspace"]) {
    await quiet();
    const [pending] = (await reins.proposals.list({ goal_id, status: "pending" })).items;
    await reins.proposals.approve(named(pending));
  }
  await quiet();
  const { commit } = await reins.branches.candidate({ id: project.id });
  await reins.branches.promote({ id: project.id, commit });
  await quiet();

  expect(project.repository.git("ls-tree", "--name-only", "main").split("\n")).toHaveLength(3);
  expect((await reins.insights.get({})).total.landed).toBe(before + 1);
  for (const { id } of agents) {
    expect(await groupOf(id)).toMatchObject({ landed: 1, acceptance: { count: 2, of: 2 } });
  }
});

test("work whose conflict a person resolved is accepted once, and lands once", async () => {
  const [project, agent] = [await addProject(), await createAgent(writes({ "a.txt": "ours\n" }))];
  const goal_id = await startGoal({ project_id: project.id, agent_id: agent.id });
  project.repository.commit({ "a.txt": "theirs\n" });
  await decide("approve", goal_id);
  const [{ id }] = (await reins.conflicts.list({ goal_id })).items;
  await reins.conflicts.resolve({ id, files: [{ path: "a.txt", content: "both\n" }] });
  await quiet();
  expect(await groupOf(agent.id)).toMatchObject({ landed: 1, acceptance: { count: 1, of: 1 } });
});

test("a failure counts by its cause, an answer as a wait, and spend against its cap", async () => {
  await withinOneDay();
  const script = inOrder(call("ask_human", { question: "Which?" }));
  const agent = await createAgent(script, { max_turns: 1, max_daily_cost_usd: 2, tools: ["ask_human"] });
  const { id } = await finishedRun({ agent_id: agent.id, input: "Ask." });
  const [question] = (await reins.questions.list({ status: "open" })).items;
  await endDay();
  await reins.questions.answer({ id: question.id, answer: "That one." });
  await quiet();

  expect(await groupOf(agent.id)).toMatchObject({ failures: [{ cause: "turn_limit", count: 1 }], waits: { count: 1 } });
  const { cost_usd } = await reins.runs.get({ id });
  expect((await reins.insights.get({})).caps).toEqual([
    { agent_id: agent.id, period: "day", cap_usd: 2, spent_usd: cost_usd, counted_usd: cost_usd },
  ]);
});

test("an unknown cost is never zero, in a group, the total or a day", async () => {
  const agent = await createWriter({ priced: false });
  await decide("approve", await startGoal({ project_id: (await addProject()).id, agent_id: agent.id }));
  const unknown = { spent_usd: null, cost_per_landed_usd: null, unknown_cost_runs: 1 };
  expect(await groupOf(agent.id)).toMatchObject({ ...unknown, landed: 1 });
  const { total, days } = await reins.insights.get({ days: 7 });
  expect(total).toMatchObject(unknown);
  expect(days).toHaveLength(7);
  expect(days.map(({ spent_usd }) => spent_usd)).toContain(null);
});

test("removing the sample takes its verdicts out of a stored day, and leaves its runs", async () => {
  const before = (await reins.insights.get({})).total;
  await reins.sample.load();
  await quiet();
  const [pending] = (await reins.proposals.list({ project_id: "sample", status: "pending" })).items;
  await reins.proposals.reject({ ...named(pending), notes: "Reviewed." });
  await quiet();
  await endDay();
  expect((await reins.insights.get({})).total.acceptance.of).toBeGreaterThan(before.acceptance.of);

  await reins.sample.remove();
  const { total } = await reins.insights.get({});
  expect(total).toMatchObject({ acceptance: before.acceptance, waits: before.waits });
  expect(total.runs).toBeGreaterThan(before.runs);
});

test("a period reads each of its own rows once, and none from the day before or after", async () => {
  const period = periodOf(2, "2024-03-01");
  const idAt = (ms) => `note_${ulid(ms).toLowerCase()}`;
  const [start, end] = [Date.parse("2024-02-29"), Date.parse("2024-03-02")];
  const inside = [start, end - 1, ...Array.from({ length: 998 }, (_, index) => start + index * 1000)].map(idAt);
  const data = [...inside, idAt(start - 1), idAt(end)].map((id) => ({ id, unitId: "none", text: "" }));
  await transact((tx) => tx.note.createMany({ data }));

  const read = [];
  for await (const rows of madeIn(period, "note", (window) => db().note.findMany(window))) {
    read.push(...rows.map(({ id }) => id));
  }
  expect(read).toEqual(inside.toSorted());
  expect(period.days.map(dayOf)).toEqual(["2024-02-29", "2024-03-01"]);
});
