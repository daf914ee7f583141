import { describe, expect, it } from "vitest";
import { HELD_BY_FREEZE } from "@/lib/proposals/states";
import {
  addProject,
  createAgent,
  gated,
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
    await Promise.allSettled([...asked, reins.agents.freeze({ id: agent.id }), ask()]);
    await quiet();
    const { items } = await reins.runs.list({ agent_id: agent.id });
    expect(items.map(({ id }) => id)).toContain(first.id);
    expect(new Set(items.map(({ status }) => status))).toEqual(new Set(["cancelled"]));
    await expect(ask()).rejects.toMatchObject({ code: "conflict", message: expect.stringContaining("is frozen") });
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
