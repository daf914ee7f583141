import { describe, expect, it } from "vitest";
import {
  addProject,
  call,
  createAgent,
  eventsOf,
  gated,
  inOrder,
  latestProposal,
  named,
  reins,
  settled,
  startGoal,
  steeringOf,
  until,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const DONE = { text: "Done." };
const mentions = (request, words) => request.messages.filter((message) => message.text.includes(words)).length;

async function working(...replies) {
  const model = gated(inOrder(...replies));
  const agent = await createAgent(model.script);
  const id = await startGoal({ agent_id: agent.id, project_id: (await addProject()).id });
  await until(() => agent.requests().length === 1);
  return { id, agent, open: model.open, unitId: (await reins.goals.get({ id })).root.id };
}

describe("a person's signal", () => {
  it("reaches a running agent once, between tool calls", async () => {
    const list = call("list_files", { pattern: "*" });
    const { id, agent, open } = await working(list, list, DONE);
    expect(await reins.goals.signal({ id, feedback: "Use Redis." })).toMatchObject({ decision: "steered_in_place" });
    open();
    expect((await settled(id)).root).toMatchObject({ status: "done", attempts: 1, run_ids: [expect.any(String)] });
    expect(agent.requests().map((request) => mentions(request, "Use Redis."))).toEqual([0, 1, 1]);
  });

  it("is not lost when it arrives during the last model call", async () => {
    const { id, agent, open } = await working(DONE);
    await reins.goals.signal({ id, feedback: "One more thing." });
    open();
    await settled(id);
    expect(agent.requests().map((request) => mentions(request, "One more thing."))).toEqual([0, 1]);
  });

  it("changes nothing when it is advisory", async () => {
    const { id, agent, open } = await working(DONE);
    await reins.goals.signal({ id, feedback: "Nice.", severity: "advisory" });
    open();
    expect(await settled(id)).toMatchObject({ status: "succeeded" });
    expect([await steeringOf(id), agent.requests().length]).toEqual([["human: advisory_noted"], 1]);
  });

  it("can ask for a fresh start, which is announced first and carries all feedback", async () => {
    const agent = await createAgent(
      writes((message) => (message.includes("Start over") ? { "new.txt": "x" } : { "old.txt": message })),
    );
    const id = await startGoal({ agent_id: agent.id, project_id: (await addProject()).id });
    await reins.proposals.requestChanges({ ...named(await latestProposal(id)), notes: "First note." });
    await settled(id);
    const seen = (await eventsOf(id)).length;
    await reins.goals.signal({ id, feedback: "Start over.", fresh: true });

    expect((await latestProposal(id)).files.map((file) => file.path)).toEqual(["new.txt"]);
    expect(agent.requests()[4].messages).toEqual([
      { role: "user", text: expect.stringMatching(/Do the work[\s\S]*First note[\s\S]*Start over/) },
    ]);
    expect((await eventsOf(id)).slice(seen, seen + 3).map((event) => event.type)).toEqual([
      "steering.received",
      "steering.decided",
      "proposal.status",
    ]);
  });

  it("about a replaced commit, or an ended goal, proceeds", async () => {
    const agent = await createAgent(writes((message) => ({ "a.txt": message })));
    const id = await startGoal({ agent_id: agent.id, project_id: (await addProject()).id });
    const first = await latestProposal(id);
    await reins.proposals.requestChanges({ ...named(first), notes: "Again." });
    const second = await latestProposal(id);
    expect(await reins.goals.signal({ id, feedback: "Late.", commit: first.commit })).toMatchObject({
      decision: "proceeded",
    });
    await reins.proposals.approve(named(second));
    await settled(id);
    expect(await reins.goals.signal({ id, feedback: "Later." })).toMatchObject({ decision: "proceeded" });
  });

  it("waits with a paused unit, and is read when it resumes", async () => {
    const { id, agent, open, unitId } = await working(DONE);
    await reins.units.pause({ id: unitId });
    open();
    expect(await settled(id)).toMatchObject({ status: "waiting", root: { status: "paused" } });
    expect(await reins.goals.signal({ id, feedback: "While paused." })).toMatchObject({ decision: "steered_in_place" });
    await settled(id);
    expect(agent.requests()).toHaveLength(1);
    await reins.units.resume({ id: unitId });
    expect((await settled(id)).status).toBe("succeeded");
    expect(agent.requests().map((request) => mentions(request, "While paused."))).toEqual([0, 1]);
  });

  it("is never capped", async () => {
    const agent = await createAgent(writes((message) => ({ "a.txt": message })));
    const id = await startGoal({
      agent_id: agent.id,
      project_id: (await addProject()).id,
      settings: { max_auto_retries: 1 },
    });
    for (const round of [1, 2, 3]) {
      await reins.proposals.requestChanges({ ...named(await latestProposal(id)), notes: `Round ${round}.` });
    }
    expect((await settled(id)).root).toMatchObject({ status: "in_review", attempts: 1 });
  });
});

describe("the unattended loop", () => {
  it("shows a failed revision, then a fresh dispatch with the same instruction", async () => {
    const work = writes((message) => ({ "a.txt": message }));
    const agent = await createAgent((request) => (request.turn === 2 ? { status: 400 } : work(request)));
    const id = await startGoal({ agent_id: agent.id, project_id: (await addProject()).id });
    await reins.proposals.requestChanges({ ...named(await latestProposal(id)), notes: "Rename it." });

    expect((await settled(id)).root.status).toBe("in_review");
    expect(await steeringOf(id)).toEqual(["human: steered_in_place", "step: fresh_dispatch"]);
    const failedStep = (await eventsOf(id)).find((event) => event.type === "run.step" && event.data.failed);
    expect(failedStep.data.summary).toMatch(/^child_executor_failed:builtin/);
    expect(agent.requests().at(-1).messages[0].text).toContain("Rename it.");
  });

  it("shares one budget between failures and rejections, and then lets a person review the work as it is", async () => {
    const work = writes({ "a.txt": "a" });
    const agent = await createAgent((request) => (agent.requests().length === 1 ? { status: 400 } : work(request)));
    const reviewer = await createAgent(
      inOrder(verdict("request_changes", "No."), verdict("request_changes", "Still no.")),
    );
    const settings = { workspace_review_policy: "agent_approval", reviewer_agent_id: reviewer.id };
    const id = await startGoal({ agent_id: agent.id, project_id: (await addProject()).id, settings });
    const { root, status } = await settled(id);
    expect([status, root.status, root.attempts]).toEqual(["waiting", "blocked", 3]);
    expect(await steeringOf(id)).toEqual(["step: fresh_dispatch", "reviewer: steered_in_place", "reviewer: proceeded"]);
    expect((await reins.units.get({ id: root.id })).feedback).toEqual([
      expect.stringContaining("No."),
      expect.stringContaining("Still no."),
    ]);

    await reins.units.review({ id: root.id });
    expect(await latestProposal(id)).toMatchObject({ status: "pending", files: [{ path: "a.txt" }] });
    expect(reviewer.requests()).toHaveLength(2);
  });

  it("refuses to review a unit that left neither files nor a reply", async () => {
    const agent = await createAgent(inOrder({ status: 400 }));
    const settings = { max_auto_retries: 1 };
    const id = await startGoal({ agent_id: agent.id, project_id: (await addProject()).id, settings });
    await expect(reins.units.review({ id: (await settled(id)).root.id })).rejects.toThrow("no work to review");
    expect(await settled(id)).toMatchObject({ status: "waiting", root: { status: "blocked" } });
  });

  it("lets a person accept a reply that failed its check", async () => {
    const agent = await createAgent(inOrder({ text: "A plan." }), {
      mission: { acceptance: [{ type: "output_contains", value: "Open questions" }] },
    });
    const id = await startGoal({ agent_id: agent.id, settings: { max_auto_retries: 1 } });
    await reins.units.review({ id: (await settled(id)).root.id });
    expect(await settled(id)).toMatchObject({ status: "succeeded", root: { output: "A plan." } });
  });

  it("starts over when the same check fails twice, and can be retried with another agent", async () => {
    const agent = await createAgent(inOrder(DONE), {
      mission: { acceptance: [{ type: "output_contains", value: "Open questions" }] },
    });
    const id = await startGoal({ agent_id: agent.id });
    expect(await settled(id).then(() => steeringOf(id))).toEqual([
      "step: steered_in_place",
      "step: fresh_dispatch",
      "step: proceeded",
    ]);
    const other = await createAgent(inOrder(DONE));
    await reins.units.retry({ id: (await settled(id)).root.id, agent_id: other.id });
    expect(await settled(id)).toMatchObject({ status: "succeeded", root: { agent_id: other.id, attempts: 3 } });
  });

  it("spends no attempt on a provider's wait", async () => {
    const agent = await createAgent(
      inOrder({ status: 429, retryAfterSeconds: 0 }, { status: 529, retryAfterSeconds: 0 }, DONE),
    );
    const id = await startGoal({ agent_id: agent.id, settings: { max_auto_retries: 1 } });
    expect(await settled(id)).toMatchObject({ status: "succeeded", root: { attempts: 1 } });
  });
});
