import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { settleDraw } from "@/lib/agents/routing";
import { starterYaml } from "@/lib/agents/starters";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { createActor } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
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
  restartRuntime,
  settled,
  startGoal,
  verdict,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import { onDrawSettled, onDrawsOverdue } from "./canary/count-draws";
import { trialOf } from "./canary/trial";

withRuntime();

const mission = { acceptance: [{ type: "output_contains", value: "Done" }] };
const override_reason = "It is a small change.";
const input = "Do the work.";

/** Its model fails whenever the system prompt and the input both say "careless". */
async function newAgent(definition = { mission }) {
  const careless = ({ system, messages }) => system.includes("careless") && messages[0].text.includes("careless");
  return (await createAgent((request) => ({ text: careless(request) ? "No." : "Done." }), definition)).id;
}

async function save(id, system_prompt) {
  const { yaml } = await reins.agents.get({ id });
  return reins.agents.save({ id, yaml: stringify({ ...parse(yaml), system_prompt }) });
}

async function snapshot(id, prompt) {
  await save(id, prompt);
  return reins.agents.snapshot({ id });
}

async function stable(id, prompt) {
  return reins.releases.promote({ id: (await snapshot(id, prompt)).id, override_reason });
}

async function canary(id, prompt, options = {}) {
  return reins.releases.canary({ id: (await snapshot(id, prompt)).id, override_reason, ...options });
}

async function read({ id }) {
  await quiet();
  return reins.releases.get({ id });
}

async function tryOut({ id }) {
  await reins.releases.simulate({ id, input });
  await reins.releases.candidateRun({ id, input });
  return read({ id });
}

async function traffic(agent_id, count, text = input) {
  const runs = await Promise.all(Array.from({ length: count }, () => reins.runs.create({ agent_id, input: text })));
  await quiet();
  return runs;
}

/** Draws as routing makes them, on sides that the test chooses, each settled unless its outcome is null. */
function draw(release, samples, createdAt = new Date()) {
  return transact(async (tx) => {
    const ids = [];
    for (const [arm, outcome] of samples) {
      const data = { id: newId("draw"), releaseId: release.id, agentId: release.agent_id, arm, percent: 50 };
      await tx.draw.create({ data: { ...data, runId: newId("run"), createdAt } });
      await settleDraw(tx, outcome && data.id, outcome);
      ids.push(data.id);
    }
    return ids;
  });
}

const times = (count, ...samples) => Array(count).fill(samples).flat();
const clearWin = times(20, ["stable", "failure"], ["canary", "success"]);
const unmet = (gate) => gate.requirements.filter(({ met }) => !met).map(({ id }) => id);
const refusal = (words, code = "conflict") => ({ code, message: expect.stringContaining(words) });
const inboxOf = async ({ id }) => (await reins.inbox.list({ limit: 200 })).items.filter((item) => item.id === id);
const rollBack = (release, channel = release.stage) =>
  reins.agents.rollback({ id: release.agent_id, channel, from_release_id: release.id });

async function historyOf(id) {
  return (await reins.agents.history({ id })).items.map(({ actor, text }) => `${actor ? "A person" : "Reins"} ${text}`);
}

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

describe("a canary", () => {
  it("that is bad is rolled back with no person involved, and gets no more traffic", async () => {
    const id = await newAgent();
    const good = await stable(id, "One.");
    const bad = await tryOut(await snapshot(id, "careless"));
    await reins.releases.canary({ id: bad.id });

    while ((await read(bad)).stage === "canary") {
      await traffic(id, 8, "careless");
    }

    expect(await read(bad)).toMatchObject({ stage: "rolled_back", evidence: { verdict: { kind: "worse" } } });
    expect(new Set((await traffic(id, 10)).map(({ revision }) => revision))).toEqual(new Set([good.revision]));
    expect((await historyOf(id))[0]).toBe("Reins rolled back v2");
    expect(await inboxOf(bad)).toMatchObject([{ kind: "canary", reason: expect.stringContaining("0 of 7") }]);
    await reins.releases.dismissAlert({ id: bad.id });
    expect(await inboxOf(bad)).toEqual([]);
  });

  it("that is good is promoted by itself, if its manager chose that", async () => {
    const id = await newAgent();
    const old = await stable(id, "careless");
    const good = await tryOut(await snapshot(id, "Two."));
    await reins.releases.canary({ id: good.id, auto_promote: true });

    while ((await read(good)).stage === "canary") {
      await traffic(id, 12, "careless");
    }

    const { stage, judgement, evidence } = await read(good);
    expect({ stage, judgement }).toEqual({ stage: "stable", judgement: null });
    expect(evidence.canary).toMatchObject({ failed: 0, success_rate: 1, mean_cost_usd: expect.any(Number) });
    expect((await read(old)).stage).toBe("retired");
    expect((await finishedRun({ agent_id: id, input })).revision).toBe(good.revision);
    expect((await historyOf(id)).slice(0, 2)).toEqual(["Reins promoted v2", "Reins advised promoting v2"]);
  });

  it("otherwise advises promotion in the inbox, and is never promoted by itself while frozen", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const release = await canary(id, "Two.");
    await draw(release, clearWin);
    expect(await read(release)).toMatchObject({ stage: "canary", gates: { promote: { open: true } } });
    expect(await inboxOf(release)).toMatchObject([{ title: `Reins advises promoting ${id} v2` }]);

    await reins.agents.freeze({ id });
    expect((await reins.releases.canary({ id: release.id, auto_promote: true })).stage).toBe("canary");

    expect(await reins.releases.promote({ id: release.id })).toMatchObject({ stage: "stable", judgement: null });
    expect(await inboxOf(release)).toEqual([]);
  });

  describe("whose automatic promotion is held", () => {
    async function failedCheck() {
      const id = await newAgent();
      await stable(id, "careless");
      await traffic(id, 1, "careless");
      return { id, check: (await reins.regressionChecks.list({ agent_id: id })).items[0] };
    }

    async function provedWhileFrozen(id) {
      const release = await canary(id, "Two.", { auto_promote: true });
      await reins.agents.freeze({ id });
      await draw(release, clearWin);
      expect((await read(release)).stage).toBe("canary");
      return release;
    }

    it("is promoted when the freeze is lifted", async () => {
      const id = await newAgent();
      await stable(id, "One.");
      const release = await provedWhileFrozen(id);

      await reins.agents.unfreeze({ id });

      expect((await read(release)).stage).toBe("stable");
      expect((await historyOf(id))[0]).toBe("Reins promoted v2");
    });

    it("is promoted once it passes a check that was accepted during the freeze", async () => {
      const { id, check } = await failedCheck();
      const release = await provedWhileFrozen(id);
      await reins.regressionChecks.accept({ id: check.id });

      await reins.agents.unfreeze({ id });

      expect((await read(release)).stage).toBe("stable");
      expect(await reins.regressionChecks.ofRelease({ id: release.id })).toMatchObject({ passing: 1 });
    });

    it("is promoted when the check that it fails is retired", async () => {
      const { id, check } = await failedCheck();
      await reins.regressionChecks.accept({ id: check.id });
      const release = await canary(id, "careless too", { auto_promote: true });
      await draw(release, clearWin);
      expect((await read(release)).gates.promote.requirements[0].text).toContain("and fails 1");

      await reins.regressionChecks.reject({ id: check.id });

      expect((await read(release)).stage).toBe("stable");
    });
  });

  it("says when there is nothing to verify", async () => {
    const id = await newAgent({});
    await stable(id, "One.");
    const release = await canary(id, "Two.");
    await traffic(id, 2);

    expect((await read(release)).evidence.verdict.kind).toBe("nothing_to_verify");
  });

  it("takes one sample from a unit that is retried, and none from simulations and candidate runs", async () => {
    const id = await newAgent();
    await stable(id, "careless one");
    const release = await canary(id, "careless two");
    await tryOut(release);
    await finishedRun({ agent_id: id, input, simulation: true });
    const goal = await settled(await startGoal({ agent_id: id, objective: "careless" }));

    const { samples, stable: old, canary: fresh } = (await read(release)).evidence;
    expect(goal.root.run_ids.length).toBeGreaterThan(1);
    expect({ samples, failed: old.failed + fresh.failed }).toEqual({ samples: 1, failed: 1 });
  });

  it("records the share that each draw had, and counts a draw once however often its job runs", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const release = await canary(id, "Two.", { traffic_percent: 10 });
    await traffic(id, 1);
    await reins.releases.canary({ id: release.id, traffic_percent: 99 });
    await traffic(id, 1);
    const draws = await db().draw.findMany({ where: { agentId: id }, orderBy: { id: "asc" } });
    await onDrawSettled({ drawId: draws[0].id });

    expect(draws.map(({ percent }) => percent)).toEqual([10, 99]);
    expect(await read(release)).toMatchObject({ traffic_percent: 99, evidence: { samples: 2 } });
  });

  it("is not proved past a draw that awaits its review, until that is decided", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const release = await canary(id, "Two.");
    const [slow] = await draw(release, [["canary", null], ...times(35, ["stable", "success"]), ...clearWin]);
    expect((await read(release)).evidence).toMatchObject({ waiting: 1, verdict: { kind: "undecided" } });

    await restartRuntime();
    await transact((tx) => settleDraw(tx, slow, "success"));

    expect((await read(release)).evidence).toMatchObject({ waiting: 0, verdict: { kind: "not_worse" } });
  });

  it("takes a draw that is undecided after three days as a failure, and looks again for the next", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const release = await canary(id, "Two.");
    const [overdue] = await draw(release, [["canary", null]], new Date(Date.now() - limits.undecidedDrawMs));
    const madeAt = new Date(Date.now() - 60_000);
    await draw(release, [["stable", null]], madeAt);
    const stored = async () => trialOf(await db().release.findUnique({ where: { id: release.id } }));

    await onDrawsOverdue({ releaseId: release.id, at: (await stored()).looksAt });

    const { through, bets, looksAt } = await stored();
    expect(through).toBe(overdue);
    expect(Math.max(...bets.notWorse)).toBeLessThan(0);
    expect(looksAt).toBe(madeAt.getTime() + limits.undecidedDrawMs);
    expect(await db().job.count({ where: { kind: "canary.overdue", runAt: new Date(looksAt) } })).toBe(1);
  });

  it("begins its evidence again when stable changes beneath it", async () => {
    const id = await newAgent();
    await stable(id, "One.");
    const second = await stable(id, "Two.");
    const release = await canary(id, "Three.");
    const late = (await draw(release, [...clearWin, ["canary", null]])).at(-1);
    await quiet();

    await rollBack(second);
    await transact((tx) => settleDraw(tx, late, "failure"));

    expect(await read(release)).toMatchObject({
      stage: "canary",
      gates: { promote: { open: false } },
      evidence: { samples: 0 },
    });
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
