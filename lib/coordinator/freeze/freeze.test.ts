import { describe, expect, it } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { HELD_BY_FREEZE } from "@/lib/proposals/states";
import {
  addProject,
  createAgent,
  finishedRun,
  gated,
  inOrder,
  latestProposal,
  named,
  quiet,
  reins,
  settled,
  startGoal,
  until,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const says = (text) => () => ({ text });

describe("a freeze", () => {
  it("lets no run survive that was asked for at the same instant", async () => {
    const agent = await createAgent(gated(says("Too late.")).script);
    const ask = () => reins.runs.create({ agent_id: agent.id, input: "Go." });
    const first = await ask();
    const asked = Array.from({ length: 10 }, ask);
    const answers = await Promise.allSettled([...asked, reins.agents.freeze({ id: agent.id }), ask()]);
    await quiet();
    const { items } = await reins.runs.list({ agent_id: agent.id });
    expect(items.map(({ id }) => id)).toContain(first.id);
    expect(new Set(items.map(({ status }) => status))).toEqual(new Set(["cancelled"]));
    expect(answers.at(-1).reason).toMatchObject({ code: "conflict", message: expect.stringContaining("is frozen") });
    await expect(reins.runs.continue({ id: first.id })).rejects.toThrow("is frozen");
    await expect(reins.runs.create({ agent_id: agent.id, input: "Go.", simulation: true })).rejects.toThrow("frozen");
  });

  it("pauses units at no cost in attempts, and lifting it lets them go on", async () => {
    const held = gated(says("Done."));
    const agent = await createAgent(held.script);
    const running = await startGoal({ title: "Under way", agent_id: agent.id, settings: { max_auto_retries: 1 } });
    await until(() => agent.requests().length > 0);
    expect((await reins.agents.freezeImpact({ id: agent.id })).runs).toMatchObject([
      { goal_id: running, title: "Under way", owner: expect.stringMatching(/./) },
    ]);
    await reins.agents.freeze({ id: agent.id });
    const later = await startGoal({ agent_id: agent.id });
    for (const id of [running, later]) {
      expect(await settled(id)).toMatchObject({ status: "waiting", root: { status: "paused", waits_for: "unfreeze" } });
    }
    const { root } = await settled(running);
    await expect(reins.units.resume({ id: root.id })).rejects.toThrow("is frozen");
    await expect(reins.units.fork({ id: root.id, from: "start" })).rejects.toThrow("is frozen");
    const { items } = await reins.inbox.list({});
    expect(items.filter(({ kind }) => kind === "frozen" || kind === "paused")).toMatchObject([
      { id: agent.id, reason: "2 units paused until the freeze is lifted." },
    ]);

    held.open();
    await reins.agents.unfreeze({ id: agent.id });
    for (const id of [running, later]) {
      expect(await settled(id)).toMatchObject({ status: "succeeded", root: { attempts: 1 } });
    }
  });

  it("keeps a person's pause, which resumes once it is lifted", async () => {
    const held = gated(says("Done."));
    const agent = await createAgent(held.script);
    const id = await startGoal({ agent_id: agent.id });
    await until(() => agent.requests().length > 0);
    const { root } = await reins.goals.get({ id });
    await reins.units.pause({ id: root.id });
    await reins.agents.freeze({ id: agent.id });
    await reins.agents.unfreeze({ id: agent.id });
    held.open();
    expect((await settled(id)).root).toMatchObject({ status: "paused", waits_for: "person" });
    await reins.units.resume({ id: root.id });
    expect((await settled(id)).status).toBe("succeeded");
  });

  async function reviewed(policy, script) {
    const [worker, reviewer] = [await createAgent(writes({ "a.txt": "a\n" })), await createAgent(script)];
    const settings = { workspace_review_policy: policy, reviewer_agent_id: reviewer.id };
    const id = await startGoal({ project_id: (await addProject()).id, agent_id: worker.id, settings });
    return { id, worker, reviewer };
  }

  it.each(["worker", "reviewer"])(
    "holds a countdown when its %s is frozen, and starts it again after",
    async (part) => {
      const { id, [part]: agent } = await reviewed("hybrid", () => verdict("approve"));
      const proposal = await latestProposal(id);
      expect((await reins.agents.freezeImpact({ id: agent.id })).landings).toMatchObject([{ id: proposal.id }]);
      await reins.agents.freeze({ id: agent.id });
      expect(await latestProposal(id)).toMatchObject({
        status: "approved",
        apply_at: null,
        waiting_on: HELD_BY_FREEZE,
      });
      await expect(reins.proposals.retry({ id: proposal.id })).rejects.toThrow("is frozen");
      await reins.agents.unfreeze({ id: agent.id });
      expect(await latestProposal(id)).toMatchObject({ apply_at: expect.any(String), waiting_on: null });
    },
  );

  it("holds what an agent approves during it, until a person does", async () => {
    const held = gated(() => verdict("approve"));
    const { id, worker, reviewer } = await reviewed("agent_approval", held.script);
    await until(() => reviewer.requests().length > 0);
    await reins.agents.freeze({ id: worker.id });
    held.open();
    const proposal = await latestProposal(id);
    expect(proposal).toMatchObject({ status: "approved", waiting_on: HELD_BY_FREEZE });
    await reins.proposals.approve(named(proposal));
    expect((await latestProposal(id)).status).toBe("applied");
  });
});

describe("a draw", () => {
  const verified = { mission: { acceptance: [{ type: "output_contains", value: "Done" }] } };

  /** An agent whose canary differs from its stable release in nothing that matters. */
  async function onCanary(script, definition = {}) {
    const agent = await createAgent(script, definition);
    const promote = async (step, traffic) => {
      const release = await reins.agents.snapshot({ id: agent.id });
      return reins.releases[step]({ id: release.id, override_reason: "A test.", ...traffic });
    };
    await promote("promote");
    const { yaml } = await reins.agents.get({ id: agent.id });
    await reins.agents.save({ id: agent.id, yaml: `${yaml}description: Newer\n` });
    await promote("canary", { traffic_percent: 30 });
    const draws = () => db().draw.findMany({ where: { agentId: agent.id }, orderBy: { id: "asc" } });
    return { ...agent, draws, outcomes: async () => (await draws()).map(({ outcome }) => outcome) };
  }

  it("is made for each real run and for no simulation or fork, with its chance", async () => {
    const agent = await onCanary(inOrder({ text: "Done." }, { text: "No." }, { text: "Done." }), verified);
    await finishedRun({ agent_id: agent.id, input: "Go." });
    await finishedRun({ agent_id: agent.id, input: "Go." });
    await finishedRun({ agent_id: agent.id, input: "Go.", simulation: true });
    const { id, root } = await settled(await startGoal({ agent_id: agent.id }));
    await reins.units.fork({ id: root.id });
    await settled(id);
    expect(await agent.draws()).toMatchObject(
      ["success", "failure", "success"].map((outcome) => ({ outcome, percent: 30 })),
    );
  });

  it("counts for nothing when nothing could verify it", async () => {
    const agent = await onCanary(says("Done."));
    await finishedRun({ agent_id: agent.id, input: "Go." });
    expect(await agent.outcomes()).toEqual(["unverified"]);
  });

  it("is settled by the first review of its proposal, and by nothing after", async () => {
    const agent = await onCanary(writes((message) => ({ "a.txt": message })));
    const id = await startGoal({ project_id: (await addProject()).id, agent_id: agent.id });
    const first = await latestProposal(id);
    expect(await agent.outcomes()).toEqual([null]);
    await reins.proposals.requestChanges({ ...named(first), notes: "Again." });
    await reins.proposals.approve(named(await latestProposal(id)));
    const runs = (await reins.runs.list({ goal_id: id })).items;
    expect(await agent.outcomes()).toEqual(["failure"]);
    expect(runs.map(({ revision }) => revision)).toEqual([runs[0].revision, runs[0].revision]);
  });

  it("fails with a required check, and is cancelled with its goal", async () => {
    const agent = await onCanary(writes({ "a.txt": "a\n" }));
    const project = await addProject({ test_command: "exit 1", allow_unconfined_commands: true });
    const goal = { project_id: project.id, agent_id: agent.id };
    await settled(await startGoal({ ...goal, settings: { require_tests: true, max_auto_retries: 1 } }));
    await reins.goals.cancel({ id: (await settled(await startGoal(goal))).id });
    expect(await agent.outcomes()).toEqual(["failure", "cancelled"]);
  });

  it("is made again for a unit whose revision was rolled back", async () => {
    const agent = await onCanary(writes((message) => ({ "a.txt": message })));
    await transact((tx) => tx.agent.update({ where: { id: agent.id }, data: { canaryPercent: 100 } }));
    const id = await startGoal({ project_id: (await addProject()).id, agent_id: agent.id });
    const first = await latestProposal(id);
    const { stable, canary } = await reins.agents.get({ id: agent.id });
    await reins.agents.rollback({ id: agent.id, channel: "canary", from_release_id: canary.id });
    await reins.proposals.requestChanges({ ...named(first), notes: "Again." });
    await quiet();
    const { items } = await reins.runs.list({ goal_id: id });
    expect(items.map(({ revision }) => revision)).toEqual([stable.revision, canary.revision]);
  });
});
