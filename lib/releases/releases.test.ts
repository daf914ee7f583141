import { describe, expect, it } from "vitest";
import { starterYaml } from "@/lib/agents/starters";
import { db } from "@/lib/platform/db/connection";
import { createActor } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
import {
  canary,
  inboxOf,
  input,
  newAgent,
  override_reason,
  read,
  rollBack,
  save,
  snapshot,
  stable,
  traffic,
  tryOut,
} from "@/lib/testing/releases";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  latestProposal,
  named,
  quiet,
  reins,
  reinsAs,
  startGoal,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";

withRuntime();

const unmet = (gate) => gate.requirements.filter(({ met }) => !met).map(({ id }) => id);
const refusal = (words, code = "conflict") => ({ code, message: expect.stringContaining(words) });

describe("stages", () => {
  it("lets the saved definition serve until there is a stable release, and never after", async () => {
    const id = await newAgent();
    const first = await snapshot(id, "One.");
    const saved = await save(id, "Two.");
    expect((await finishedRun({ agent_id: id, input })).revision).toBe(saved.revision);

    await reins.releases.promote({ id: first.id, override_reason });
    await save(id, "Three.");

    expect((await finishedRun({ agent_id: id, input })).revision).toBe(first.revision);
    expect(await reins.agents.get({ id })).toMatchObject({
      stable: { id: first.id, traffic_percent: 100, judgement: expect.stringMatching(/small change.*\nSet aside/) },
      canary: null,
    });
  });

  it("snapshots a revision once, with its diff against stable", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const release = await snapshot(id, "Two.");

    expect(release).toMatchObject({ name: "v2", stage: "snapshot", traffic_percent: 0 });
    expect((await reins.agents.snapshot({ id })).id).toBe(release.id);
    expect(await reins.releases.diff({ id: release.id, context: 0 })).toMatchObject({
      against: "v1",
      patch: expect.stringMatching(/^@@.*\n-system_prompt: One.\n\+system_prompt: Two.\n$/),
    });
  });

  it("asks a first release for a simulation and five good real runs, and gives it no canary", async () => {
    const id = await newAgent();
    const release = await snapshot(id, "careless");
    expect(release.gates.canary).toBeNull();
    await expect(reins.releases.canary({ id: release.id, override_reason })).rejects.toMatchObject(
      refusal("Promote it instead"),
    );

    await tryOut(release);
    await traffic(id, 3);
    await traffic(id, 1, "careless");
    await expect(reins.releases.promote({ id: release.id })).rejects.toMatchObject(refusal("and has 4"));
    await traffic(id, 1);

    expect(await reins.releases.promote({ id: release.id })).toMatchObject({ stage: "stable", judgement: null });
  });

  it("counts toward a first release the work that a review approved or a person accepted", async () => {
    const { id } = await createAgent(writes({ "a.txt": "a\n" }));
    const release = await reins.agents.snapshot({ id });
    const project = await addProject();
    const goals = [];
    for (const decide of ["reject", "approve"]) {
      goals.push(await startGoal({ project_id: project.id, agent_id: id }));
      await reins.proposals[decide](named(await latestProposal(goals.at(-1))));
    }
    const run = await reins.releases.candidateRun({ id: release.id, input, project_id: project.id });
    await quiet();

    const { gates } = await reins.releases.acceptRun({ id: release.id, run_id: run.id });

    expect(gates.promote.requirements.find(({ id }) => id === "real_runs").text).toContain("and has 2");
  });

  it("opens the canary gate with a successful simulation and a verified candidate run", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const release = await snapshot(id, "careless");
    await reins.releases.simulate({ id: release.id, input: "careless" });
    expect(unmet((await read(release)).gates.canary)).toEqual(["simulation", "candidate_run"]);

    await reins.releases.simulate({ id: release.id, input });
    expect((await read(release)).stage).toBe("simulated");
    const failed = await reins.releases.candidateRun({ id: release.id, input: "careless" });
    expect((await read(release)).stage).toBe("candidate");
    await expect(reins.releases.canary({ id: release.id })).rejects.toMatchObject(refusal("Needs a candidate run"));
    await expect(reins.releases.acceptRun({ id: release.id, run_id: failed.id })).rejects.toMatchObject(
      refusal("status is failed"),
    );

    await reins.releases.candidateRun({ id: release.id, input });
    await quiet();
    expect(await reins.releases.canary({ id: release.id })).toMatchObject({
      stage: "canary",
      traffic_percent: 50,
      evidence: { samples: 0 },
    });
    await expect(reins.releases.promote({ id: release.id })).rejects.toMatchObject(refusal("Needs a canary"));
  });

  it("takes a person's acceptance of a candidate run that nothing verified, but not of a simulation", async () => {
    const id = await newAgent({});
    await stable(id, "One.");
    const release = await snapshot(id, "Two.");
    expect(unmet((await tryOut(release)).gates.canary)).toEqual(["candidate_run"]);
    const [run, simulation] = (await reins.releases.runs({ id: release.id })).items;

    await expect(reins.releases.acceptRun({ id: release.id, run_id: simulation.id })).rejects.toMatchObject(
      refusal("run_id", "invalid_input"),
    );
    expect((await reins.releases.acceptRun({ id: release.id, run_id: run.id })).gates.canary.open).toBe(true);
    expect((await reins.releases.runs({ id: release.id })).items[0].accepted_by).not.toBeNull();
  });

  it.each([
    ["planner", call("submit_plan", { tasks: [] })],
    ["reviewer", verdict("approve")],
  ] as const)("tries the starter %s in the role that its mission needs", async (role, reply) => {
    const { id } = await createAgent(() => reply);
    await stable(id, "One.");
    await reins.agents.save({ id, yaml: starterYaml(role, id, { provider: id, model: id }) });

    const release = await tryOut(await reins.agents.snapshot({ id }));

    expect(release.gates.canary.open).toBe(true);
    expect((await reins.releases.runs({ id: release.id })).items).toMatchObject([{ role }, { role }]);
  });

  it("refuses a bad share, a blank reason, a second canary and anyone but a release manager", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const live = await canary(id, "Two.");
    const next = await snapshot(id, "Three.");

    for (const traffic_percent of [0, 100, 12.5]) {
      await expect(reins.releases.canary({ id: live.id, traffic_percent })).rejects.toThrow();
    }
    await expect(reins.releases.promote({ id: live.id, override_reason: " " })).rejects.toThrow();
    await expect(reins.releases.canary({ id: next.id, override_reason })).rejects.toMatchObject(refusal("v2 is the"));
    await expect(
      reinsAs(await createActor("member")).releases.promote({ id: live.id, override_reason }),
    ).rejects.toMatchObject({ code: "forbidden" });
    expect((await reins.agents.get({ id })).canary).toMatchObject({ id: live.id, traffic_percent: 50 });
  });
});

describe("rolling back", () => {
  it("shows its target, goes further back each time, and never returns to a bad revision", async () => {
    const id = await newAgent();
    const first = await stable(id, "One.");
    const second = await stable(id, "Two.");
    const third = await stable(id, "Three.");
    expect(await reins.agents.rollbackPreview({ id, channel: "stable" })).toMatchObject({
      from: { id: third.id },
      to: { id: second.id },
    });

    expect((await rollBack(third)).stable.id).toBe(second.id);
    await expect(rollBack(third)).rejects.toMatchObject(refusal("The stable release is now v2"));
    expect((await rollBack(second)).stable.id).toBe(first.id);
    await expect(rollBack(first)).rejects.toMatchObject(refusal("no earlier release"));

    expect((await finishedRun({ agent_id: id, input })).revision).toBe(first.revision);
    await expect(reins.agents.snapshot({ id })).rejects.toMatchObject(refusal("rolled back as v3"));
    for (const act of [reins.releases.canary, reins.releases.promote]) {
      await expect(act({ id: third.id, override_reason })).rejects.toMatchObject(refusal("v3 was rolled back"));
    }
    await expect(reins.releases.candidateRun({ id: third.id, input })).rejects.toMatchObject({ code: "conflict" });
  });

  it("passes over an earlier release of the same bad revision", async () => {
    const id = await newAgent();
    const first = await stable(id, "One.");
    await stable(id, "Bad.");
    const third = await stable(id, "Three.");
    await rollBack(await stable(id, "Bad."));

    expect((await rollBack(third)).stable.id).toBe(first.id);
  });

  it("withdraws a first canary, even while the agent is frozen", async () => {
    const id = await newAgent();
    const first = await stable(id, "One.");
    const release = await canary(id, "Two.");
    await reins.agents.freeze({ id });

    expect(await rollBack(release)).toMatchObject({
      frozen: true,
      stable: { id: first.id, traffic_percent: 100 },
      canary: null,
    });
    await expect(rollBack(release)).rejects.toMatchObject(refusal("no canary release"));
    expect(await inboxOf(release)).toEqual([]);
  });

  it("lets only one of two requests at once through", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const second = await stable(id, "Two.");
    const third = await stable(id, "Three.");

    await race([rollBack(third), rollBack(third)]);

    expect((await reins.agents.get({ id })).stable.id).toBe(second.id);
  });
});

it("tells who did what, newest first, a page at a time", async () => {
  const id = await newAgent();
  await stable(id, "One.");
  await reins.agents.freeze({ id, reason: "It is leaking." });

  const first = await reins.agents.history({ id, limit: 2 });
  const rest = await reins.agents.history({ id, limit: 2, cursor: first.next_cursor });

  expect(first.items).toMatchObject([
    { text: "froze the agent", reason: "It is leaking.", actor: expect.any(String) },
    { text: "promoted v1 on their own judgement", reason: expect.stringContaining(override_reason) },
  ]);
  expect(rest).toMatchObject({ items: [{ text: "took the snapshot v1" }], next_cursor: null });
});

it("is shown by the sample, as a live canary that removing the sample clears away", async () => {
  const agentId = "sample-triager";
  await reins.sample.load();
  const release = await read((await reins.agents.get({ id: agentId })).canary);
  expect(release.evidence).toMatchObject({ samples: 16, canary: { failed: 0 }, verdict: { kind: "undecided" } });

  await reins.sample.remove();

  expect((await reins.releases.list({ agent_id: agentId })).items).toEqual([]);
  expect(await db().draw.count({ where: { agentId } })).toBe(0);
});
