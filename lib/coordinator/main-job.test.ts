import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { createActor } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  call,
  createAgent,
  eventsOf,
  gated,
  inOrder,
  latestProposal,
  named,
  proposalsOf,
  reins,
  reinsAs,
  settled,
  startGoal,
  steeringOf,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

async function proposed(script = writes({ "a.txt": "one\n" })) {
  const project = await addProject({}, createRepository({ "README.md": "# Test\n" }, "trunk"));
  const agent = await createAgent(script);
  const goalId = await startGoal({ project_id: project.id, agent_id: agent.id, title: "Add a file" });
  return { ...project, agent, goalId, proposal: await latestProposal(goalId) };
}

describe("a single-agent goal", () => {
  it("waits at the workspace gate, and lands one commit on approval", async () => {
    const { repository, goalId, proposal } = await proposed();
    expect(proposal).toMatchObject({
      gate: "workspace",
      status: "pending",
      files: [{ path: "a.txt", status: "added" }],
    });
    expect((await settled(goalId)).status).toBe("waiting");
    expect((await reins.inbox.list({})).items).toContainEqual(
      expect.objectContaining({ kind: "review", url: `/reviews/${proposal.id}` }),
    );
    expect(repository.git("rev-list", "--count", "trunk")).toBe("1");

    await reins.proposals.approve(named(proposal));

    expect(await settled(goalId)).toMatchObject({
      status: "succeeded",
      units: [{ status: "done", attempts: 1, output: "Done." }],
    });
    expect(repository.git("log", "--format=%s")).toBe("Add a file\nStart");
    expect(readFileSync(`${repository.path}/a.txt`, "utf8")).toBe("one\n");
    expect(repository.git("status", "--porcelain")).toBe("");
  });

  it("leads from the landed commit to its goal, proof and approver", async () => {
    const { repository, goalId, proposal } = await proposed();
    await reins.proposals.approve(named(proposal));
    await settled(goalId);
    const [run_id] = proposal.run_ids;
    const { hash } = await reins.proofs.get({ id: run_id });
    const { name, email } = await reins.me();

    expect(repository.git("log", "-1", "--format=%(trailers)").split("\n")).toEqual([
      `Reins-Goal: ${goalId}`,
      `Reins-Proposal: ${proposal.id}`,
      `Reins-Run: ${run_id}`,
      `Reins-Proof: ${hash}`,
      `Approved-by: ${name} <${email}>`,
    ]);
    const trace = await reins.proposals.trace({ commit: repository.git("rev-parse", "--short", "HEAD") });
    expect(trace).toMatchObject({ goal_id: goalId, approved_by: `${name} <${email}>`, proofs: [{ run_id, hash }] });
  });

  it("says so when the run changed nothing", async () => {
    const project = await addProject();
    const agent = await createAgent(inOrder({ text: "All is well." }));
    const goal = await settled(await startGoal({ project_id: project.id, agent_id: agent.id }));
    expect(goal).toMatchObject({
      status: "succeeded",
      units: [{ output: "All is well.", reason: expect.stringContaining("No files changed") }],
    });
    expect(await proposalsOf(goal.id)).toEqual([]);
  });

  it("continues with the same files and conversation after Request changes, at no cost in attempts", async () => {
    const script = writes((message) => (message.includes("second") ? { "b.txt": "two\n" } : { "a.txt": "one\n" }));
    const { agent, goalId, proposal } = await proposed(script);
    await reins.proposals.requestChanges({
      ...named(proposal),
      notes: "Add a second file.",
      comments: [{ path: "a.txt", line: 1, body: "Keep this." }],
    });

    const [first, second] = await proposalsOf(goalId);
    expect(first.status).toBe("superseded");
    expect(second.run_ids).toEqual([...first.run_ids, expect.any(String)]);
    expect(second.files.map((file) => file.path)).toEqual(["a.txt", "b.txt"]);
    expect(agent.requests()[2].messages.map((message) => message.role)).toEqual([
      "user",
      "assistant",
      "tool",
      "assistant",
      "user",
    ]);
    expect(agent.requests()[2].messages.at(-1).text).toContain("a.txt, line 1: Keep this.");
    expect(await steeringOf(goalId)).toEqual(["human: steered_in_place"]);
    expect((await settled(goalId)).units[0].attempts).toBe(1);
    await expect(reins.proposals.approve(named(first))).rejects.toMatchObject({ code: "conflict" });
    await expect(reins.proposals.approve({ id: second.id, commit: first.commit })).rejects.toMatchObject({
      code: "conflict",
    });
  });

  it("refuses Request changes with nothing to say, and records nothing", async () => {
    const { proposal } = await proposed();
    await expect(reins.proposals.requestChanges({ ...named(proposal), notes: " " })).rejects.toThrow(/^notes:/);
    expect(await reins.proposals.get({ id: proposal.id })).toMatchObject({ status: "pending", reviews: [] });
  });

  it("is cancelled by Reject, and lands nothing", async () => {
    const { repository, goalId, proposal } = await proposed();
    await reins.proposals.reject(named(proposal));
    expect(await settled(goalId)).toMatchObject({ status: "cancelled", units: [{ status: "cancelled" }] });
    expect((await latestProposal(goalId)).status).toBe("rejected");
    expect(repository.git("rev-list", "--count", "trunk")).toBe("1");
  });

  it("tells the second of two people who decide at once what the first did", async () => {
    const { goalId, proposal } = await proposed();
    const people = [await createActor("reviewer"), await createActor("reviewer")];
    const { winner, refusal } = await race(people.map((person) => reinsAs(person).proposals.reject(named(proposal))));
    expect(refusal.message).toContain(`"reject", by ${people[winner].name}`);
    await expect(reins.proposals.approve(named(proposal))).rejects.toThrow(`"reject", by ${people[winner].name}`);
    expect((await settled(goalId)).status).toBe("cancelled");
  });

  it("stops its run on Cancel, and the run still gets a proof", async () => {
    const model = gated(inOrder({ text: "Too late." }));
    const agent = await createAgent(model.script);
    const id = await startGoal({ agent_id: agent.id });
    await until(() => agent.requests().length === 1);

    const goal = await reins.goals.cancel({ id });

    expect(goal).toMatchObject({ status: "cancelled", units: [{ status: "cancelled" }] });
    expect(await reins.proofs.get({ id: goal.units[0].run_ids[0] })).toMatchObject({
      outcome: "cancelled",
      verification: "unverified",
    });
    model.open();
    expect((await settled(id)).units[0].output).toBeNull();
    await expect(reins.goals.cancel({ id })).rejects.toMatchObject({ code: "conflict" });
  });

  it("waits for the answer to a question, and then goes on", async () => {
    const agent = await createAgent(inOrder(call("ask_human", { question: "Tabs or spaces?" }), { text: "Done." }));
    const id = await startGoal({ agent_id: agent.id });
    expect((await settled(id)).status).toBe("waiting");
    const item = (await reins.inbox.list({})).items.find((one) => one.goal_id === id);
    expect(item).toMatchObject({ kind: "question", reason: "Tabs or spaces?" });
    await expect(reins.questions.answer({ id: item.id, allow: true })).rejects.toThrow(/^answer:/);

    await reins.questions.answer({ id: item.id, answer: "Spaces." });

    expect((await settled(id)).status).toBe("succeeded");
    expect(agent.requests().map((request) => request.messages.at(-1).text)).toEqual([expect.any(String), "Spaces."]);
    await expect(reins.questions.answer({ id: item.id, answer: "Tabs." })).rejects.toMatchObject({ code: "conflict" });
  });
});

describe("a goal's timeline", () => {
  it("has no gaps, and a stream picks up after the last event seen", async () => {
    const { goalId, proposal } = await proposed();
    const before = await eventsOf(goalId);
    const stop = new AbortController();
    const stream = await reins.goals.stream({ id: goalId }, { lastEventId: "3", signal: stop.signal });
    await reins.proposals.approve(named(proposal));

    const streamed = [];
    for await (const event of stream) {
      streamed.push(event);
      if (event.type === "goal.status" && event.data.status === "succeeded") {
        stop.abort();
      }
    }

    const all = await eventsOf(goalId);
    expect(all.map((event) => event.seq)).toEqual(all.map((_, index) => index + 1));
    expect(all.length).toBeGreaterThan(before.length);
    expect(streamed.map((event) => event.seq)).toEqual(all.slice(3).map((event) => event.seq));
  });
});

describe("a draft", () => {
  it("runs nothing until it is started, and starts once", async () => {
    const agent = await createAgent(inOrder({ text: "Done." }));
    const { id } = await reins.goals.create({ title: "Old", objective: "First.", agent_id: agent.id });
    await reins.goals.update({ id, objective: "Second." });
    expect((await settled(id)).status).toBe("draft");
    expect(agent.requests()).toEqual([]);

    await race([reins.goals.start({ id }), reins.goals.start({ id })]);

    await settled(id);
    expect(agent.requests().map((request) => request.messages[0].text)).toEqual([expect.stringContaining("Second.")]);
  });

  it.each([
    [{ agent_id: undefined }, /exactly one of/],
    [{ plan: true }, /exactly one of/],
    [{ agent_id: "nobody" }, /^agent_id: There is no agent "nobody"/],
    [{ project_id: "nowhere" }, /^project_id:/],
    [{ agent_id: undefined, plan: true }, /^settings.planner_agent_id:/],
    [{ settings: { workspace_review_policy: "hybrid" } }, /^settings.reviewer_agent_id:/],
    [{ settings: { require_tests: true } }, /^settings.require_tests: .* no test_command/],
    [{ settings: { rai_agent_id: "nobody" } }, /^settings.rai_agent_id:/],
  ])("is refused with %j, naming the field", async (given, message) => {
    const goal = {
      title: "T",
      objective: "O",
      project_id: (await addProject()).id,
      agent_id: (await createAgent(inOrder({}))).id,
    };
    await expect(reins.goals.create({ ...goal, ...given })).rejects.toThrow(message);
    expect((await reins.goals.list({ project_id: goal.project_id })).items).toEqual([]);
  });
});
