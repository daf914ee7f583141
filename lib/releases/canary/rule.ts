/*
 * Two betting tests. Each holds a few stakes that start at 1 and are multiplied by what each draw shows. While what the
 * test would refute is true, no stake can expect to grow, so by Ville's inequality their mean reaches 20 with a chance
 * of at most 1 in 20, however often it is looked at. Stakes are kept as logarithms, which cannot overflow.
 */
import { z } from "zod";
import type { Arm, DrawOutcome } from "@/prisma/generated/enums";

/** How many times as often as stable a worse canary might fail. */
const FAILURE_RATIOS = [2, 4, 8];
const BET_SIZES = [0.2, 0.4, 0.6, 0.8];
const MARGIN = 0.1;
const DECISIVE_MEAN = 20;
const FEWEST_CANARY_DRAWS = 20;

/** An estimate beyond this is no use to anyone. */
const HORIZON = 5000;

export const bets = z.object({
  worse: z.array(z.number()),
  notWorse: z.array(z.number()),
  /** The canary's successes and failures among the draws that `notWorse` has seen. */
  decided: z.int(),
});

export type Bets = z.infer<typeof bets>;

/** `percent` is the chance that the draw had of going to the canary. Its outcome is null if it was never decided. */
export type Sample = { arm: Arm; percent: number; outcome: DrawOutcome | null };

export const openingBets: Bets = { worse: FAILURE_RATIOS.map(() => 0), notWorse: BET_SIZES.map(() => 0), decided: 0 };

function multiplied(stakes: number[], factors: number[]): number[] {
  return factors.map((factor, index) => (stakes[index] ?? 0) + Math.log(factor));
}

function isJudged(outcome: DrawOutcome | null): boolean {
  return outcome === "success" || outcome === "failure";
}

function isDecisive(stakes: number[]): boolean {
  return stakes.reduce((sum, stake) => sum + Math.exp(stake), 0) / stakes.length >= DECISIVE_MEAN;
}

/** Takes outcomes as they arrive. If the canary is no worse, a failure is its own with a chance of at most π. */
export function betOnArrival(held: Bets, { arm, percent, outcome }: Sample): Bets {
  if (outcome !== "failure") {
    return held;
  }
  const share = percent / 100;
  const factors = FAILURE_RATIOS.map((ratio) => (arm === "canary" ? ratio : 1) / (1 - share + share * ratio));
  return { ...held, worse: multiplied(held.worse, factors) };
}

/**
 * All but a success is a failure here, on either side, so no canary gains by leaving its work unjudged. Only a judged
 * draw earns the margin: the others fall on both sides alike, and would make a gap of ten points look narrower.
 */
function notWorseFactor(size: number, { arm, percent, outcome }: Sample): number {
  const share = percent / 100;
  const failure = arm === "canary" ? 1 / share : -1 / (1 - share);
  return 1 + size * share * ((isJudged(outcome) ? MARGIN : 0) - (outcome === "success" ? 0 : failure));
}

/** Takes draws in order of assignment, since successes that come back sooner than failures would flatter the canary. */
export function betInOrder(held: Bets, sample: Sample): Bets {
  const decided = sample.arm === "canary" && isJudged(sample.outcome);
  const factors = BET_SIZES.map((size) => notWorseFactor(size, sample));
  return { ...held, notWorse: multiplied(held.notWorse, factors), decided: held.decided + Number(decided) };
}

export function isWorse(held: Bets): boolean {
  return isDecisive(held.worse);
}

export function isNotWorse(held: Bets): boolean {
  return held.decided >= FEWEST_CANARY_DRAWS && isDecisive(held.notWorse);
}

function expectedGrowth(size: number, percent: number, failureRates: Record<Arm, number>): number {
  const growthOn = (arm: Arm): number =>
    failureRates[arm] * Math.log(notWorseFactor(size, { arm, percent, outcome: "failure" })) +
    (1 - failureRates[arm]) * Math.log(notWorseFactor(size, { arm, percent, outcome: "success" }));
  return (percent * growthOn("canary") + (100 - percent) * growthOn("stable")) / 100;
}

/** How many more draws `isNotWorse` would take if each moved the stakes as an average one does. Null if too many. */
export function drawsRemaining(held: Bets, percent: number, failureRates: Record<Arm, number>): number | null {
  const growth = BET_SIZES.map((size) => expectedGrowth(size, percent, failureRates));
  const fewest = Math.ceil((Math.max(FEWEST_CANARY_DRAWS - held.decided, 0) * 100) / percent);
  for (let draws = Math.max(fewest, 1); draws <= HORIZON; draws += 1) {
    if (isDecisive(growth.map((step, index) => (held.notWorse[index] ?? 0) + draws * step))) {
      return draws;
    }
  }
  return null;
}
