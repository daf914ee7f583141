import {
  type Bets,
  betInOrder,
  betOnArrival,
  isNotWorse,
  isWorse,
  openingBets,
  type Sample,
} from "@/lib/releases/canary/rule";
import type { Arm, DrawOutcome } from "@/prisma/generated/enums";

/** Time is counted in draws: one is made at each tick. */
export type Scenario = {
  /** The share of first attempts that succeed. */
  success: Record<Arm, number>;
  /** The canary's share, or several that a manager moves between every fifty draws. */
  percents: number[];
  /** A failure is tried twice more. `counted` takes those attempts as samples too, which Reins does not. */
  retries?: "uncounted" | "counted";
  /** Failures take far longer to be judged than successes, and some reviews never come. */
  slowReviews?: boolean;
  /** One draw in ten is cancelled, or else half of the canary's draws that were going to fail. */
  cancellations?: "random" | "hiding";
  /** Nobody acts on the advice to promote, so the canary is exposed to rollback until the horizon. */
  adviceIgnored?: boolean;
};

type Ending = { decision: "rolled_back" | "promoted" | "undecided"; samples: number; canaryRuns: number };

type Random = () => number;
type Settlement = { draw: Sample; outcome: DrawOutcome; delay: number };
type State = { draws: Sample[]; arrivals: Map<number, Settlement[]>; bets: Bets; next: number };

/** Three days, at fifty draws a day. */
const OVERDUE_TICKS = 150;
const TICKS_PER_SHARE = 50;
const MEAN_REVIEW_TICKS = { success: 5, failure: 60 };
const NEVER_REVIEWED = 0.05;
const CANCELLED = { random: 0.1, hiding: 0.5 };

/** What has failed once is a hard task, and mostly fails again. */
const RETRY_FAILS = 0.8;

/** A Lehmer generator, whose products stay exact in a double. */
function seeded(seed: number): Random {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

function settlementsOf(draw: Sample, scenario: Scenario, random: Random): Settlement[] {
  const { success, retries, slowReviews, cancellations } = scenario;
  const outcome = random() < success[draw.arm] ? "success" : "failure";
  const atRisk = cancellations === "random" || (draw.arm === "canary" && outcome === "failure");
  if (cancellations && atRisk && random() < CANCELLED[cancellations]) {
    return [{ draw, outcome: "cancelled", delay: 0 }];
  }
  if (slowReviews && random() < NEVER_REVIEWED) {
    return [];
  }
  const delay = slowReviews ? Math.floor(-MEAN_REVIEW_TICKS[outcome] * Math.log(random())) : 0;
  const attempts: Settlement[] = [{ draw, outcome, delay }];
  while (retries && attempts.length < 3 && attempts.at(-1)?.outcome === "failure") {
    attempts.push({ draw, outcome: random() < RETRY_FAILS ? "failure" : "success", delay: delay + attempts.length });
  }
  return attempts;
}

/** Whether an outcome that arrives at this tick has the canary rolled back. */
function takeArrivals(state: State, tick: number, { retries }: Scenario): boolean {
  for (const { draw, outcome } of state.arrivals.get(tick) ?? []) {
    const counts = draw.outcome === null || retries === "counted";
    draw.outcome ??= outcome;
    if (counts && outcome === "failure") {
      state.bets = betOnArrival(state.bets, { ...draw, outcome });
      if (isWorse(state.bets)) {
        return true;
      }
    }
  }
  return false;
}

/** Whether a draw whose turn has come by this tick has the canary promoted. */
function takeInOrder(state: State, tick: number): boolean {
  const { draws } = state;
  for (let draw = draws[state.next]; draw; draw = draws[state.next]) {
    if (draw.outcome === null && tick - state.next < OVERDUE_TICKS) {
      break;
    }
    state.bets = betInOrder(state.bets, draw);
    state.next += 1;
    if (isNotWorse(state.bets)) {
      return true;
    }
  }
  return false;
}

/** Looks at both tests after every outcome, as Reins does, and stops at the first that decides. */
function runCanary(scenario: Scenario, horizon: number, random: Random): Ending {
  const state: State = { draws: [], arrivals: new Map(), bets: openingBets, next: 0 };
  function ending(decision: Ending["decision"]): Ending {
    const canaryRuns = state.draws.filter(({ arm }) => arm === "canary").length;
    return { decision, samples: state.draws.length, canaryRuns };
  }
  for (let tick = 0; tick < horizon; tick += 1) {
    const percent = scenario.percents[Math.floor(tick / TICKS_PER_SHARE) % scenario.percents.length] ?? 0;
    const draw: Sample = { arm: random() * 100 < percent ? "canary" : "stable", percent, outcome: null };
    state.draws.push(draw);
    for (const settlement of settlementsOf(draw, scenario, random)) {
      const arrival = tick + settlement.delay;
      state.arrivals.set(arrival, [...(state.arrivals.get(arrival) ?? []), settlement]);
    }
    if (takeArrivals(state, tick, scenario)) {
      return ending("rolled_back");
    }
    if (!scenario.adviceIgnored && takeInOrder(state, tick)) {
      return ending("promoted");
    }
  }
  return ending("undecided");
}

export type Tally = { rate: number; medianSamples: number | null; medianCanaryRuns: number | null };

function median(values: number[]): number | null {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? null;
}

/** How often, and how soon, the rule came to each decision in so many canaries of at most `horizon` draws. */
export function simulateCanaries(
  scenario: Scenario,
  { canaries, horizon, seed }: { canaries: number; horizon: number; seed: number },
): Record<"rolledBack" | "promoted", Tally> {
  const random = seeded(seed);
  const endings = Array.from({ length: canaries }, () => runCanary(scenario, horizon, random));
  function tally(decision: Ending["decision"]): Tally {
    const those = endings.filter((ending) => ending.decision === decision);
    return {
      rate: those.length / canaries,
      medianSamples: median(those.map(({ samples }) => samples)),
      medianCanaryRuns: median(those.map(({ canaryRuns }) => canaryRuns)),
    };
  }
  return { rolledBack: tally("rolled_back"), promoted: tally("promoted") };
}
