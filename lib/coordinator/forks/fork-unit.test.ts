import { describe, expect, it } from "vitest";
import { git } from "@/lib/platform/git/run-git";
import { storeOf } from "@/lib/projects/store";
import { createActor } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
import {
  addProject,
  call,
  createAgent,
  eventsOf,
  gated,
  latestProposal,
  named,
  proposalsOf,
  reins,
  reinsAs,
  settled,
  startGoal,
  until,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const filesAt = async (project, commit) =>
  (await git(["ls-tree", "--name-only", commit], { gitDir: storeOf(project.id) })).split("\n");
const onTarget = (project) => project.repository.git("ls-tree", "--name-only", "main").split("\n");
const textOf = ({ messages }) => messages.map(({ text }) => text).join("\n");
const unit = (id) => reins.units.get({ id });
const inboxOf = async (id) => (await reins.inbox.list({ limit: 200 })).items.filter(({ goal_id }) => goal_id === id);

/** Writes 1.txt to 5.txt, a reply each, and stops early once it is told to. */
function fiveFiles(request) {
  const done = request.messages.filter(({ role }) => role === "tool").length;
  const isOver = done === 5 || textOf(request).includes("Stop here");
  return isOver ? { text: "Done." } : call("write_file", { path: `${done + 1}.txt`, content: "x\n" });
}

const byConstraint = writes((message) => ({ [`${/Use (\w+)/.exec(message)?.[1] ?? "plain"}.txt`]: "x\n" }));

async function experiment(given = {}, script = byConstraint) {
  const agent = await createAgent(script);
  const forks = ["Use redis", "Use sqlite"].map((constraint) => ({ agent_id: agent.id, constraint }));
  return settled(await startGoal({ experiment: { strategy: "library", forks }, ...given }));
}

describe("an experiment", () => {
  it("lands nothing by itself, even where an agent may approve, and then only the winner", async () => {
    const project = await addProject();
    const reviewer = await createAgent(() => verdict("approve"));
    const settings = { workspace_review_policy: "agent_approval", reviewer_agent_id: reviewer.id };
    const goal = await experiment({ project_id: project.id, settings });
    const proposals = await proposalsOf(goal.id);
    expect(goal.status).toBe("waiting");
    expect(proposals.map(({ status, gate }) => `${status} ${gate}`)).toEqual(Array(2).fill("pending workspace"));
    expect(new Set(proposals.map(({ base_commit }) => base_commit)).size).toBe(1);
    expect(await inboxOf(goal.id)).toMatchObject([{ kind: "winner", reason: "2 of 2 forks ready to compare." }]);

    const [redis, sqlite] = goal.units;
    await reins.goals.pickWinner({ id: goal.id, unit_id: sqlite.id, notes: "One file fewer to run." });
    const ended = await settled(goal.id);
    expect(ended.status).toBe("succeeded");
    expect(ended.units.map(({ status }) => status)).toEqual(["cancelled", "done"]);
    expect((await proposalsOf(goal.id)).map(({ status }) => status).sort()).toEqual(["applied", "rejected"]);
    expect(onTarget(project).filter((path) => path.endsWith(".txt"))).toEqual(["sqlite.txt"]);
    expect((await eventsOf(goal.id)).find(({ type }) => type === "winner.picked")).toMatchObject({
      actor: { name: expect.any(String) },
      data: { unit_id: sqlite.id, rejected_unit_ids: [redis.id], notes: "One file fewer to run." },
    });
    expect(await inboxOf(goal.id)).toEqual([]);
  });

  it("lets one of two people who pick at once succeed, and tells the other who did", async () => {
    const goal = await experiment({ project_id: (await addProject()).id });
    const people = [await createActor("reviewer"), await createActor("reviewer")];
    const { winner, refusal } = await race(
      people.map((person, index) => reinsAs(person).goals.pickWinner({ id: goal.id, unit_id: goal.units[index].id })),
    );
    expect(refusal).toMatchObject({ code: "conflict" });
    expect(refusal.message).toContain(`${people[winner].name} has picked "${goal.units[winner].title}`);
    expect((await proposalsOf(goal.id)).filter(({ status }) => status === "applied")).toHaveLength(1);
  });

  it("takes an approval as a pick, and a stale commit as no pick at all", async () => {
    const goal = await experiment({ project_id: (await addProject()).id });
    const [one, other] = await proposalsOf(goal.id);
    const stale = reins.goals.pickWinner({ id: goal.id, unit_id: one.unit_id, commit: other.commit });
    await expect(stale).rejects.toThrow("Read it again");
    expect((await settled(goal.id)).units.map(({ status }) => status)).toEqual(["in_review", "in_review"]);
    await reins.proposals.approve(named(one));
    await expect(reins.proposals.approve(named(other))).rejects.toThrow("already");
    expect((await proposalsOf(goal.id)).map(({ status }) => status)).toEqual(["applied", "rejected"]);
  });

  it("works with text alone, and stops a fork that is still running", async () => {
    const slow = gated(() => ({ text: "Late." }));
    const agents = [await createAgent(() => ({ text: "Early.\n\nConfidence: 70%" })), await createAgent(slow.script)];
    const forks = agents.map(({ id }) => ({ agent_id: id }));
    const id = await startGoal({ experiment: { strategy: "multi_model", forks } });
    const [early, late] = await until(async () => {
      const { units } = await reins.goals.get({ id });
      return units[0].status === "in_review" && agents[1].requests().length > 0 && units;
    });
    await expect(reins.goals.pickWinner({ id, unit_id: late.id })).rejects.toThrow("Pick one whose work is ready");
    await reins.goals.pickWinner({ id, unit_id: early.id });
    slow.open();
    expect(await settled(id)).toMatchObject({ status: "succeeded", root: { id: early.id, output: "Early." } });
    expect((await reins.exploration.compare({ id: early.id })).contenders[0].confidence).toBe(70);
    expect((await reins.runs.get({ id: late.run_ids[0] })).status).toBe("cancelled");
  });

  it("tries another model with no new agent, and leaves the agent as it was", async () => {
    const [agent, other] = [await createAgent(() => ({ text: "Own." })), await createAgent(() => ({ text: "Other." }))];
    const forks = [{}, { llm: { provider: other.id, model: other.id } }];
    const settings = { worker_agent_id: agent.id };
    const goal = await settled(await startGoal({ experiment: { strategy: "multi_model", forks }, settings }));
    expect(goal.units.map(({ output }) => output)).toEqual(["Own.", "Other."]);
    expect(await reins.proofs.get({ id: goal.units[1].run_ids[0] })).toMatchObject({ model: other.id });
    expect((await reins.agents.revisions({ id: agent.id })).items).toHaveLength(1);
    expect((await reins.agents.get({ id: agent.id })).reliability.samples).toBe(1);
  });

  it("sends feedback on the goal to every fork, and ends cancelled when all are rejected", async () => {
    const goal = await experiment({ project_id: (await addProject()).id });
    await reins.goals.signal({ id: goal.id, feedback: "Use care." });
    const revised = (await proposalsOf(goal.id)).filter(({ status }) => status === "pending");
    expect(revised.map(({ files }) => files.length)).toEqual([2, 2]);
    for (const proposal of revised) {
      await reins.proposals.reject(named(proposal));
    }
    expect((await settled(goal.id)).status).toBe("cancelled");
  });

  it("runs more forks at once than a goal runs tasks, and takes a winner even after it was cancelled", async () => {
    const held = gated(() => ({ text: "Done." }));
    const forks = Array(5).fill({ agent_id: (await createAgent(held.script)).id });
    const id = await startGoal({ experiment: { strategy: "multi_model", forks } });
    const { units } = await reins.goals.get({ id });
    expect(units.map(({ status }) => status)).toEqual(Array(5).fill("running"));
    await reins.goals.cancel({ id });
    held.open();
    const late = await reins.units.fork({ id: units[0].id });
    await settled(id);
    expect(await reins.goals.pickWinner({ id, unit_id: late.id })).toMatchObject({ status: "succeeded" });
  });

  it("keeps the winner's name and the pick through a reconciliation", async () => {
    const project = await addProject();
    const { id, units } = await experiment({ project_id: project.id });
    project.repository.commit({ "sqlite.txt": "Moved\n" });
    await reins.goals.pickWinner({ id, unit_id: units[1].id, notes: "Simpler." });
    await settled(id);
    const [conflict] = (await reins.conflicts.list({ project_id: project.id })).items;
    await reins.conflicts.reconcile({ id: conflict.id });
    const { contenders, pick, holder_id } = await reins.exploration.compare({ id: units[0].id });
    expect(contenders.map(({ name }) => name)).toEqual(["Fork 1", "Fork 2"]);
    expect(pick).toMatchObject({ unit_id: holder_id, notes: "Simpler." });
  });

  it.each([
    [{ strategy: "multi_model", forks: [{}] }, "Input validation failed"],
    [{ strategy: "multi_model", forks: Array(17).fill({}) }, "Input validation failed"],
    [{ strategy: "multi_model", forks: [{}, {}] }, "experiment.forks[0].agent_id: Name an agent"],
    [{ strategy: "product", forks: [{}, {}] }, "needs a constraint"],
  ])("refuses %j", async (given, message) => {
    await expect(startGoal({ experiment: given })).rejects.toThrow(message);
  });
});

describe("a fork from a step", () => {
  it("has that step's files and conversation, pays for no earlier call, and leaves the original alone", async () => {
    const project = await addProject();
    const agent = await createAgent(fiveFiles);
    const goal = await settled(await startGoal({ project_id: project.id, agent_id: agent.id }));
    const { root } = goal;
    const { items } = await reins.runs.steps({ id: root.run_ids[0] });
    const second = items.filter(({ content }) => content.kind === "tool")[1];
    const history = async () => (await eventsOf(goal.id)).filter(({ unit_id }) => unit_id === root.id);
    const [before, calls] = [await history(), agent.requests().length];

    const fork = await reins.units.fork({ id: root.id, from: second.id, constraint: "Stop here." });
    const proposal = await latestProposal(goal.id);
    expect(fork).toMatchObject({ forked_from: root.id, rival_of: root.id, fork_reason: "replay" });
    expect(proposal.files.map(({ path }) => path)).toEqual(["1.txt", "2.txt"]);
    expect(proposal.run_ids).toEqual([...root.run_ids, ...(await unit(fork.id)).run_ids]);
    const [request, ...more] = agent.requests().slice(calls);
    expect(more).toEqual([]);
    expect(request.messages.slice(0, -1)).toEqual(agent.requests()[2].messages);
    expect(await history()).toEqual(before);

    await reins.goals.pickWinner({ id: goal.id, unit_id: fork.id });
    expect((await settled(goal.id)).status).toBe("succeeded");
    expect(onTarget(project)).not.toContain("3.txt");
    expect(await unit(root.id)).toMatchObject({ status: "cancelled", rival_of: fork.id });
  });

  it("is refused for another unit's step", async () => {
    const agent = await createAgent(() => ({ text: "Done." }));
    const [one, other] = [
      await settled(await startGoal({ agent_id: agent.id })),
      await settled(await startGoal({ agent_id: agent.id })),
    ];
    const [step] = (await reins.runs.steps({ id: other.root.run_ids[0] })).items;
    await expect(reins.units.fork({ id: one.root.id, from: step.id })).rejects.toThrow("from: This unit's agent took");
    expect((await settled(one.id)).status).toBe("succeeded");
  });
});

describe("a redirect", () => {
  it("goes on from the same files with the constraint, and takes the dependents with it", async () => {
    const project = await addProject();
    const held = gated(fiveFiles);
    const first = await createAgent(held.script);
    const next = await createAgent(() => ({ text: "Read it." }));
    const tasks = [
      { id: "a", agent_id: first.id, prompt: "Write." },
      { id: "b", agent_id: next.id, prompt: "Read.", depends_on: ["a"] },
    ];
    const id = await startGoal({ project_id: project.id, tasks });
    const [a, b] = (await reins.goals.get({ id })).units;
    await until(() => first.requests().length > 0);
    await reins.units.pause({ id: a.id });
    held.open();
    await settled(id);
    const before = await eventsOf(id);

    const fork = await reins.units.fork({ id: a.id, constraint: "Use Redis instead." });
    expect(fork).toMatchObject({ key: "a", fork_reason: "redirect", rival_of: null });
    const proposal = await latestProposal(id);
    expect(textOf(first.requests()[1])).toContain("Use Redis instead.");
    expect(first.requests()[1].messages.some(({ role }) => role === "assistant")).toBe(true);
    expect((await eventsOf(id)).slice(0, before.length)).toEqual(before);
    expect((await unit(a.id)).status).toBe("superseded");
    expect(await unit(b.id)).toMatchObject({ status: "pending", depends_on: [fork.id] });

    await reins.proposals.approve(named(proposal));
    await settled(id);
    expect((await unit(b.id)).status).toBe("done");
  });

  it("of a task that was taken up again keeps what its team has accepted since", async () => {
    const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => createAgent(writes({ [name]: name }))));
    const tasks = [
      { id: "a", agent_id: a.id, prompt: "First." },
      { id: "b", agent_id: b.id, prompt: "Second.", depends_on: ["a"] },
    ];
    const id = await startGoal({ project_id: (await addProject()).id, tasks });
    const first = await latestProposal(id);
    await reins.proposals.approve(named(first));
    await reins.proposals.approve(named(await latestProposal(id)));
    await settled(id);
    await reins.agents.freeze({ id: a.id });
    await reins.goals.signal({ id, feedback: "More.", unit_ids: [first.unit_id] });
    await reins.units.fork({ id: first.unit_id, agent_id: c.id });
    expect((await latestProposal(id)).files).toMatchObject([{ path: "c", status: "added" }]);
  });
});

describe("a counterfactual", () => {
  async function landed(given = {}) {
    const project = await addProject();
    const agent = await createAgent(writes({ "first.txt": "1\n" }));
    const id = await startGoal({ project_id: project.id, agent_id: agent.id, ...given });
    const original = await latestProposal(id);
    await reins.proposals.approve(named(original));
    await settled(id);
    const other = await createAgent(writes({ "second.txt": "2\n" }));
    return {
      id,
      project,
      original,
      fork: () => reins.units.fork({ id: original.unit_id, from: "start", agent_id: other.id }),
    };
  }

  it("starts from the original's base though the target has moved, and waits for a person", async () => {
    const { id, project, original, fork } = await landed();
    const sibling = await fork();
    const proposal = await latestProposal(id);
    expect(proposal).toMatchObject({ unit_id: sibling.id, status: "pending", base_commit: original.base_commit });
    expect(await filesAt(project, proposal.commit)).not.toContain("first.txt");
    expect((await settled(id)).status).toBe("waiting");

    const { decision } = await reins.goals.signal({ id, feedback: "Do it again." });
    expect(decision).toBe("proceeded");
    await reins.goals.pickWinner({ id, unit_id: original.unit_id });
    expect(await settled(id)).toMatchObject({ status: "succeeded", root: { id: original.unit_id, status: "done" } });
    expect(onTarget(project)).not.toContain("second.txt");
  });

  it("lands on top of the original if it is picked, and cancelling it leaves the goal succeeded", async () => {
    const { id, project, fork } = await landed();
    await fork();
    await reins.goals.cancel({ id });
    expect((await settled(id)).status).toBe("succeeded");
    const sibling = await fork();
    await settled(id);
    await reins.goals.pickWinner({ id, unit_id: sibling.id });
    expect((await settled(id)).status).toBe("succeeded");
    expect(onTarget(project)).toEqual(expect.arrayContaining(["first.txt", "second.txt"]));
  });

  it("spends the goal's budget, which a person can raise", async () => {
    const { id, fork } = await landed();
    const { counted_usd } = await reins.goals.update({ id, budget: { max_cost_usd: 0.000001 } });
    const sibling = await fork();
    await settled(id);
    expect((await unit(sibling.id)).status).toBe("blocked");
    await reins.goals.update({ id, budget: { max_cost_usd: 5 } });
    await reins.goals.continue({ id });
    expect((await settled(id)).counted_usd).toBeGreaterThan(counted_usd);
    expect((await unit(sibling.id)).status).toBe("in_review");
  });

  /** A team whose first task is done and has lost to a fork, and whose last still waits for a blocked one. */
  async function forkedTeam(given, script, forkScript) {
    const [first, other] = [await createAgent(script), await createAgent(forkScript)];
    const idle = await createAgent(() => ({ text: "Rest." }));
    const tasks = [
      { id: "a", agent_id: first.id, prompt: "First." },
      { id: "b", agent_id: idle.id, prompt: "Second.", budget: { max_cost_usd: 0.000001 } },
      { id: "c", agent_id: idle.id, prompt: "Last.", depends_on: ["a", "b"] },
    ];
    const { id, units } = await settled(await startGoal({ tasks, ...given }));
    for (const proposal of await proposalsOf(id)) {
      await reins.proposals.approve(named(proposal));
    }
    await settled(id);
    const fork = await reins.units.fork({ id: units[0].id, agent_id: other.id });
    await settled(id);
    await reins.goals.pickWinner({ id, unit_id: fork.id });
    await settled(id);
    const finish = async () => {
      await reins.units.update({ id: units[1].id, budget: { max_cost_usd: 1 } });
      await reins.goals.continue({ id });
      return settled(id);
    };
    return { fork, finish };
  }

  it("replaces the original's reply in its team's result once it is picked", async () => {
    const { finish } = await forkedTeam(
      {},
      () => ({ text: "Old." }),
      () => ({ text: "New." }),
    );
    const { output } = (await finish()).root;
    expect(output).toContain("New.");
    expect(output).not.toContain("Old.");
  });

  it("hands the place back if it is picked and then given up, so that dependents go on", async () => {
    const project_id = (await addProject()).id;
    const { fork, finish } = await forkedTeam({ project_id }, writes({ same: "1\n" }), writes({ same: "2\n" }));
    expect((await unit(fork.id)).status).toBe("blocked");
    await reins.units.cancel({ id: fork.id });
    const { units } = await finish();
    expect(units.map(({ status }) => status)).toEqual(["done", "done", "done", "cancelled"]);
    expect(units[2].depends_on).toContain(units[0].id);
    expect(units[3].rival_of).toBe(units[0].id);
  });

  it("does not hand the place back to work whose files a restart has taken out", async () => {
    const project = await addProject();
    const [first, other] = await Promise.all(["first", "other"].map((name) => createAgent(writes({ [name]: name }))));
    const id = await startGoal({ project_id: project.id, tasks: [{ id: "a", agent_id: first.id, prompt: "Write." }] });
    const original = await latestProposal(id);
    await reins.proposals.approve(named(original));
    await settled(id);
    const fork = await reins.units.fork({ id: original.unit_id, agent_id: other.id });
    await settled(id);
    await reins.goals.pickWinner({ id, unit_id: fork.id });
    project.repository.commit({ other: "Moved" });
    await reins.proposals.approve(named(await latestProposal(id)));
    await settled(id);
    await reins.conflicts.restart({ id: (await reins.conflicts.list({ goal_id: id })).items[0].id });
    await settled(id);
    await reins.units.cancel({ id: fork.id });
    expect((await settled(id)).status).toBe("cancelled");
  });

  it("holds up no team, and cannot land once its team has ended", async () => {
    const slow = gated(() => ({ text: "Last." }));
    const [quick, last] = [await createAgent(() => ({ text: "Quick." })), await createAgent(slow.script)];
    const id = await startGoal({
      tasks: [
        { id: "a", agent_id: quick.id, prompt: "First." },
        { id: "b", agent_id: last.id, prompt: "Second.", depends_on: ["a"] },
      ],
    });
    await until(() => last.requests().length > 0);
    const sibling = await reins.units.fork({ id: (await reins.goals.get({ id })).units[0].id });
    slow.open();
    expect(await settled(id)).toMatchObject({ status: "waiting", root: { status: "done" } });
    await expect(reins.goals.pickWinner({ id, unit_id: sibling.id })).rejects.toThrow("team has ended");
    expect(await reins.exploration.compare({ id: sibling.id })).toMatchObject({
      obstacle: expect.stringContaining("team has ended"),
      contenders: [{ can_win: true }, { can_win: false }],
    });
    await reins.units.cancel({ id: sibling.id });
    expect((await settled(id)).status).toBe("succeeded");
  });
});
