import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { simulateCanaries } from "@/lib/testing/canary-simulation";
import { betInOrder, betOnArrival, drawsRemaining, isNotWorse, isWorse, openingBets } from "./rule";
import { newTrial, withNextInOrder, withOutcome } from "./trial";
import { verdictOf } from "./verdict";

const percents = fc.integer({ min: 1, max: 99 });
const rates = fc.double({ min: 0, max: 1, noNaN: true });

const sample = (arm, outcome, percent = 50) => ({ arm, outcome, percent });
const times = (count, ...samples) => Array(count).fill(samples).flat();
const stakes = (logs) => logs.map((log) => Number(Math.exp(log).toFixed(4)));

function trialAfter(samples) {
  const effort = { costUsd: 0.01, durationMs: 100 };
  return samples.reduce(
    (trial, one) => withNextInOrder(withOutcome(trial, one, effort), { ...one, id: "draw" }, 1),
    newTrial("", 0),
  );
}

/** What each stake is expected to be after one draw. */
function expectedStakes(bet, test, percent, failureRates, cancelRate = 0) {
  const chances = { canary: percent / 100, stable: 1 - percent / 100 };
  const cases = ["canary", "stable"].flatMap((arm) =>
    Object.entries({
      cancelled: cancelRate,
      failure: (1 - cancelRate) * failureRates[arm],
      success: (1 - cancelRate) * (1 - failureRates[arm]),
    }).map(([outcome, chance]) => ({ ...sample(arm, outcome, percent), chance: chance * chances[arm] })),
  );
  return openingBets[test].map((_, index) =>
    cases.reduce((sum, one) => sum + one.chance * Math.exp(bet(openingBets, one)[test][index]), 0),
  );
}

describe("the test for worse", () => {
  it.each([
    ["canary", "failure", [1.8182, 3.0769, 4.7059]],
    ["stable", "failure", [0.9091, 0.7692, 0.5882]],
    ["canary", "success", [1, 1, 1]],
    ["canary", "cancelled", [1, 1, 1]],
    ["canary", "unverified", [1, 1, 1]],
  ])("multiplies its stakes for a %s %s at a tenth of the traffic", (arm, outcome, factors) => {
    expect(stakes(betOnArrival(openingBets, sample(arm, outcome, 10)).worse)).toEqual(factors);
  });

  it("decides on the seventh canary failure in a row at an even split", () => {
    const betsAfter = (count) => times(count, sample("canary", "failure")).reduce(betOnArrival, openingBets);

    expect([isWorse(betsAfter(6)), isWorse(betsAfter(7))]).toEqual([false, true]);
  });

  it("expects no stake to grow while the canary fails no more often than stable", async () => {
    await fc.assert(
      fc.property(percents, rates, rates, (percent, stable, part) => {
        const expected = expectedStakes(betOnArrival, "worse", percent, { stable, canary: stable * part });
        expect(Math.max(...expected)).toBeLessThanOrEqual(1 + 1e-9);
      }),
    );
  });
});

describe("the test for not worse", () => {
  it.each([
    ["canary", "success", [1.01, 1.02, 1.03, 1.04]],
    ["stable", "success", [1.01, 1.02, 1.03, 1.04]],
    ["canary", "failure", [0.81, 0.62, 0.43, 0.24]],
    ["stable", "failure", [1.21, 1.42, 1.63, 1.84]],
    ["canary", "cancelled", [0.8, 0.6, 0.4, 0.2]],
    ["canary", null, [0.8, 0.6, 0.4, 0.2]],
    ["stable", null, [1.2, 1.4, 1.6, 1.8]],
  ])("multiplies its stakes for a %s %s at an even split", (arm, outcome, factors) => {
    expect(stakes(betInOrder(openingBets, sample(arm, outcome)).notWorse)).toEqual(factors);
  });

  it("waits for twenty decided canary draws, however badly stable does", () => {
    const betsAfter = (count) =>
      times(count, sample("stable", "failure"), sample("canary", "success")).reduce(betInOrder, openingBets);

    expect([isNotWorse(betsAfter(19)), isNotWorse(betsAfter(20))]).toEqual([false, true]);
  });

  it("expects no stake to grow while the canary is ten points worse, however many draws are cancelled", async () => {
    await fc.assert(
      fc.property(percents, rates, rates, (percent, part, cancelRate) => {
        const failureRates = { stable: 0.9 * part, canary: 0.9 * part + 0.1 };
        const expected = expectedStakes(betInOrder, "notWorse", percent, failureRates, cancelRate);
        expect(Math.max(...expected)).toBeLessThanOrEqual(1 + 1e-9);
      }),
    );
  });

  it("estimates exactly how long a flawless canary takes, and sees no end for a bad one", () => {
    const remaining = drawsRemaining(openingBets, 50, { stable: 0, canary: 0 });
    const betsAfter = (count) => times(count, sample("canary", "success")).reduce(betInOrder, openingBets);

    expect([isNotWorse(betsAfter(remaining - 1)), isNotWorse(betsAfter(remaining))]).toEqual([false, true]);
    expect(drawsRemaining(openingBets, 50, { stable: 0.05, canary: 0.2 })).toBeNull();
  });
});

describe("a verdict", () => {
  const both = (count, stable, canary) => times(count, sample("stable", stable), sample("canary", canary));

  it.each([
    ["undecided", [], /No run has been judged yet. At usual rates.*about \d+0 more samples/],
    ["undecided", both(5, "success", "success"), /5 of 5 judged runs, and stable in 5 of 5/],
    ["not_worse", both(60, "success", "success"), /ten points worse/],
    ["worse", both(7, "success", "failure"), /0 of 7 judged runs/],
    ["nothing_to_verify", both(300, "unverified", "unverified"), /will not advise promotion/],
    ["nothing_to_verify", both(300, "unverified", "success"), /will not advise promotion/],
    ["nothing_to_verify", both(300, "failure", "unverified"), /will not advise promotion/],
  ])("is %s (%#)", (kind, samples, words) => {
    expect(verdictOf(trialAfter(samples), 50)).toMatchObject({ kind, detail: expect.stringMatching(words) });
  });

  it("rests on a record whose size does not grow with the draws", () => {
    const { series, bets } = trialAfter(both(5000, "failure", "success"));

    expect(series.length).toBeLessThanOrEqual(40);
    expect(series.at(-1).samples).toBeGreaterThan(9700);
    expect([...bets.worse, ...bets.notWorse].every(Number.isFinite)).toBe(true);
  });
});

describe("in a seeded simulation", () => {
  const simulate = (stable, canary, rest) =>
    simulateCanaries(
      { success: { stable, canary }, percents: [50], ...rest },
      { canaries: 400, horizon: 400, seed: 7 },
    );

  it.each([
    {},
    { percents: [10, 50, 90] },
    { cancellations: "hiding" },
    { retries: "uncounted", slowReviews: true, cancellations: "random" },
  ])("false rollbacks and false promotions are each at most 1 in 20 with %j", (conditions) => {
    expect(simulate(0.9, 0.9, { ...conditions, adviceIgnored: true }).rolledBack.rate).toBeLessThanOrEqual(0.05);
    expect(simulate(0.9, 0.8, conditions).promoted.rate).toBeLessThanOrEqual(0.05);
  });

  it("counting retries would break that bound", () => {
    expect(simulate(0.9, 0.9, { retries: "counted", adviceIgnored: true }).rolledBack.rate).toBeGreaterThan(0.1);
  });

  it("a fall from 95% to 70% is caught within twenty canary runs at a tenth of the traffic", () => {
    const { rolledBack } = simulate(0.95, 0.7, { percents: [10] });

    expect(rolledBack.rate).toBeGreaterThan(0.85);
    expect(rolledBack.medianCanaryRuns).toBeLessThanOrEqual(20);
  });
});
