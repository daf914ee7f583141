import { describe, expect, it } from "vitest";
import { settleDraw } from "@/lib/agents/routing";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import {
  canary,
  inboxOf,
  input,
  newAgent,
  read,
  rollBack,
  snapshot,
  stable,
  traffic,
  tryOut,
} from "@/lib/testing/releases";
import {
  finishedRun,
  quiet,
  reins,
  restartRuntime,
  settled,
  startGoal,
  until,
  withRuntime,
} from "@/lib/testing/runtime";
import { onDrawSettled, onDrawsOverdue } from "./count-draws";
import { trialOf } from "./trial";

withRuntime();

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

async function historyOf(id) {
  return (await reins.agents.history({ id })).items.map(({ actor, text }) => `${actor ? "A person" : "Reins"} ${text}`);
}

/** Which arm gets a run is chance, so the number of rounds is too. */
function carelessUntilDecided(release, perRound) {
  return until(async () => {
    await traffic(release.agent_id, perRound, "careless");
    return (await read(release)).stage !== "canary";
  });
}

describe("a canary", () => {
  it("that is bad is rolled back with no person involved, and gets no more traffic", async () => {
    const id = await newAgent();
    const good = await stable(id, "One.");
    const bad = await tryOut(await snapshot(id, "careless"));
    await reins.releases.canary({ id: bad.id });

    await carelessUntilDecided(bad, 8);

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

    await carelessUntilDecided(good, 12);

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
