import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { newId } from "@/lib/base/ids";
import { transact } from "@/lib/platform/db/transact";
import { createActor } from "@/lib/testing/database";
import { startRecordServer } from "@/lib/testing/record-server";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  gated,
  latestProposal,
  named,
  propose,
  quiet,
  reins,
  reinsAs,
  settled,
  startGoal,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const FILES = { "a.txt": "A" };

async function itemFor(person, id) {
  return (await reinsAs(person).inbox.list({ scope: "mine", limit: 200 })).items.find((item) => item.id === id);
}

const whoHas = (id, ...people) => Promise.all(people.map(async (person) => Boolean(await itemFor(person, id))));

async function onCandidate() {
  const project = await addProject({ target: "candidate" });
  await reins.proposals.approve(named(await propose(project, FILES)));
  await quiet();
  return { id: project.id, commit: (await reins.branches.candidate({ id: project.id })).commit };
}

describe("whose it is", () => {
  it("a review is every reviewer's, then its assignee's, and theirs again when the assignee loses the role", async () => {
    const people = await Promise.all(["reviewer", "reviewer", "member"].map((role) => createActor(role)));
    const { id, goal_id } = await propose(await addProject(), FILES);
    expect(await whoHas(id, ...people)).toEqual([true, true, false]);

    await reins.proposals.assign({ id, user_id: people[0].id });
    expect(await whoHas(id, ...people)).toEqual([true, false, false]);
    expect((await reins.inbox.list({})).items.find((item) => item.id === id)).toMatchObject({
      mine: false,
      permission: "proposals.decide",
      assignee: { id: people[0].id },
      cost_usd: (await reins.goals.get({ id: goal_id })).spent_usd,
    });

    await transact((tx) => tx.user.update({ where: { id: people[0].id }, data: { roles: '["viewer"]' } }));
    expect(await itemFor(people[1], id)).toMatchObject({ assignee: null });
  });

  it("a review that needs another approver is not its starter's, but a countdown is", async () => {
    const [starter, other] = [await reins.me(), await createActor("reviewer")];
    const critic = await createAgent(() => verdict("approve"));
    const settings = { workspace_review_policy: "hybrid", reviewer_agent_id: critic.id };
    const { id } = await propose(await addProject({ require_other_approver: true }), FILES, { settings });
    expect(await whoHas(id, starter, other)).toEqual([true, true]);
    await reins.proposals.hold({ id });
    expect(await whoHas(id, starter, other)).toEqual([false, true]);
  });

  it("a promotion is not for anyone whose work on the candidate no other person has approved", async () => {
    const people = await Promise.all([1, 2, 3, 4].map(() => createActor("admin")));
    const [first, second, seen] = people;
    const project = await addProject({ require_other_approver: true, target: "candidate" });
    const critic = await createAgent(() => verdict("approve"));
    const byAgent = { workspace_review_policy: "agent_approval", reviewer_agent_id: critic.id };
    for (const person of [first, second, seen]) {
      const agent = await createAgent(writes({ [person.id]: "A" }));
      const goal = { title: "T", objective: "O", project_id: project.id, agent_id: agent.id };
      const { id } = await reins.goals.create({ ...goal, settings: person === seen ? {} : byAgent });
      await reinsAs(person).goals.start({ id });
      await settled(id);
      if (person === seen) {
        await reins.proposals.approve(named(await latestProposal(id)));
        await settled(id);
      }
    }
    expect(await whoHas(project.id, ...people)).toEqual([false, false, true, true]);
    for (const person of [first, second]) {
      const { items } = await reinsAs(person).inbox.list({ limit: 200 });
      expect(items.find(({ id }) => id === project.id)).toMatchObject({ barred_id: person.id });
    }
  });

  it("a candidate that holds something is a release manager's, until it is promoted", async () => {
    const [manager, reviewer] = [await createActor("release_manager"), await createActor("reviewer")];
    const candidate = await onCandidate();
    expect(await whoHas(candidate.id, manager, reviewer)).toEqual([true, false]);
    expect(await itemFor(manager, candidate.id)).toMatchObject({
      kind: "promotion",
      reason: "1 proposal to promote to main.",
      url: `/branches?project=${candidate.id}`,
    });
    await reins.branches.promote(candidate);
    expect(await whoHas(candidate.id, manager)).toEqual([false]);
    await quiet();
    expect(await whoHas(candidate.id, manager)).toEqual([false]);
  });
});

describe("the second of two people is told who did what", () => {
  let first: typeof reins;

  beforeAll(async () => {
    const person = { ...(await createActor("admin")), name: "The first" };
    await transact((tx) => tx.user.update({ where: { id: person.id }, data: { name: person.name } }));
    first = reinsAs(person);
  });

  async function toldAfter(act, again = act) {
    await act(first);
    const refusal = await again(reins).catch((error) => error);
    expect(refusal).toMatchObject({ code: "conflict" });
    return refusal.message;
  }

  function stalledAgent() {
    const { script, open } = gated(() => ({ text: "Done." }));
    onTestFinished(() => {
      open();
      return quiet();
    });
    return createAgent(script);
  }

  it("of a question", async () => {
    const agent = await createAgent(({ messages }) =>
      messages.length > 1 ? { text: "Done." } : call("ask_human", { question: "Which?" }),
    );
    const run = await finishedRun({ agent_id: agent.id, input: "Go." });
    const { id } = (await reins.inbox.list({})).items.find(({ url }) => url.endsWith(run.id));
    expect(await toldAfter((as) => as.questions.answer({ id, answer: "Blue." }))).toContain("The first said: Blue.");
  });

  it("of a countdown, and of a review", async () => {
    const critic = await createAgent(() => verdict("approve"));
    const settings = { workspace_review_policy: "hybrid", reviewer_agent_id: critic.id };
    const proposal = named(await propose(await addProject(), FILES, { settings }));
    expect(await toldAfter((as) => as.proposals.hold({ id: proposal.id }))).toMatch(/The first, who set it to pending/);
    const decide = (way) => (as) => as.proposals[way](proposal);
    expect(await toldAfter(decide("reject"), decide("approve"))).toContain('"reject", by The first');
  });

  it("of a plan", async () => {
    const worker = await stalledAgent();
    const tasks = [{ id: "a", title: "A", prompt: "Do it.", agent_id: worker.id }];
    const planner = await createAgent(() => call("submit_plan", { tasks }));
    const settings = { planner_agent_id: planner.id, worker_agent_id: worker.id, review_plan: true };
    const { root } = await settled(await startGoal({ plan: true, settings }));
    expect(await toldAfter((as) => as.units.start({ id: root.id }))).toContain("The first, who started its plan");
  });

  it("of a blocked unit", async () => {
    const failing = await createAgent(() => ({ status: 400 }));
    const { root } = await settled(await startGoal({ agent_id: failing.id, settings: { max_auto_retries: 1 } }));
    const retry = { id: root.id, agent_id: (await stalledAgent()).id };
    expect(await toldAfter((as) => as.units.retry(retry))).toContain("The first, who sent it back to work");
  });

  it("of a winner", async () => {
    const agent = await createAgent(writes(FILES));
    const forks = ["One way", "Another"].map((constraint) => ({ agent_id: agent.id, constraint }));
    const given = { project_id: (await addProject()).id, experiment: { strategy: "architecture", forks } };
    const { id, units } = await settled(await startGoal(given));
    const [one, other] = units.filter(({ status }) => status === "in_review");
    const pick = (unit) => (as) => as.goals.pickWinner({ id, unit_id: unit.id });
    expect(await toldAfter(pick(one), pick(other))).toContain("The first has picked");
  });

  it("of a promotion", async () => {
    const candidate = await onCandidate();
    expect(await toldAfter((as) => as.branches.promote(candidate))).toContain("The first began the last promotion");
  });

  it("of a release", async () => {
    const agent = await createAgent(() => ({ text: "Done." }));
    const promote = (id) => (as) => as.releases.promote({ id, override_reason: "It is small." });
    await promote((await reins.agents.snapshot({ id: agent.id })).id)(reins);
    const { yaml } = await reins.agents.get({ id: agent.id });
    await reins.agents.save({ id: agent.id, yaml: `${yaml}system_prompt: Be brief.` });
    const { id } = await reins.agents.snapshot({ id: agent.id });
    expect(await toldAfter(promote(id))).toContain("The first promoted v2");
    const rollback = { id: agent.id, channel: "stable", from_release_id: id };
    expect(await toldAfter((as) => as.agents.rollback(rollback))).toContain("The first rolled back v2");
  });

  it("of a regression check, even when they disagree", async () => {
    const mission = { acceptance: [{ type: "output_contains", value: "Hello" }] };
    const agent = await createAgent(() => ({ text: "Done." }), { mission });
    await finishedRun({ agent_id: agent.id, input: "Greet." });
    const [{ id, version }] = (await reins.regressionChecks.list({ agent_id: agent.id })).items;
    const decide = (way) => (as) => as.regressionChecks[way]({ id, version });
    expect(await toldAfter(decide("accept"), decide("reject"))).toContain("The first has accepted it");
  });

  it("of an outside change", async () => {
    const records = await startRecordServer();
    onTestFinished(() => records.close());
    const resource = { kind: "json_record", fields: ["state"], allow_private_host: true };
    await reins.resources.create({ id: "ticket", url: records.add('{"state":"open"}').url, ...resource });
    const steps = [{ resource_id: "ticket", fields: { state: "done" } }];
    const prepare = async () => (await reins.changes.create({ title: "Close it", steps })).id;
    const unwanted = await prepare();
    expect(await toldAfter((as) => as.changes.dismiss({ id: unwanted }))).toContain("The first dismissed it");
    const id = await prepare();
    const previews = await Promise.all([1, 2].map(() => reins.changes.preview({ id, action: "apply" })));
    expect(await toldAfter((as) => as.changes.execute({ id, token: previews.pop().token }))).toContain(
      "The first, who",
    );
  });

  it("of a fault", async () => {
    const id = newId("job");
    const payload = JSON.stringify({ deliveryId: "none", version: 0 });
    const data = { id, kind: "webhook.deliver", payload, runAt: new Date(), failedAt: new Date() };
    await transact((tx) => tx.job.create({ data }));
    expect(await toldAfter((as) => as.inbox.retryJob({ id }))).toContain("The first has already tried");
  });
});
