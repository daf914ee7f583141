import { describe, expect, it } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import {
  addProject,
  createAgent,
  finishedRun,
  inOrder,
  latestProposal,
  named,
  quiet,
  reins,
  settled,
  startGoal,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const says = (text) => () => ({ text });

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
