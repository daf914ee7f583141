import { plural } from "@/lib/base/text";
import type { Verdict } from "../schema";
import { drawsRemaining, isWorse } from "./rule";
import { type ArmTotals, hasNothingToVerify, type Trial } from "./trial";

/** Before there is much to go on, a side is taken to fail as often as both together, and both as one run in ten. */
const PRIOR = { rate: 0.1, draws: 20 };

function drawsOf({ success, failure, cancelled, unverified }: ArmTotals): number {
  return success + failure + cancelled + unverified;
}

function failureRate(arms: ArmTotals[], prior: number): number {
  const draws = arms.reduce((sum, arm) => sum + drawsOf(arm), 0);
  const successes = arms.reduce((sum, arm) => sum + arm.success, 0);
  return (draws - successes + prior * PRIOR.draws) / (draws + PRIOR.draws);
}

/** Rounded up to tens or hundreds, so as to claim no more than an estimate can. */
function samplesRemaining({ bets, totals: { stable, canary } }: Trial, percent: number): number | null {
  const pooled = failureRate([stable, canary], PRIOR.rate);
  const rates = { stable: failureRate([stable], pooled), canary: failureRate([canary], pooled) };
  const draws = drawsRemaining(bets, percent, rates);
  if (draws === null) {
    return null;
  }
  const step = draws > 500 ? 100 : 10;
  return Math.ceil(draws / step) * step;
}

function scoreOf({ totals: { stable, canary } }: Trial): string {
  const judged = (arm: ArmTotals): number => arm.success + arm.failure;
  return `The canary succeeded in ${canary.success} of ${plural(judged(canary), "judged run")}, and stable in ${stable.success} of ${judged(stable)}.`;
}

function undecided(trial: Trial, percent: number | null): Verdict {
  const hasSamples = trial.totals.samples > 0;
  if (percent === null) {
    const detail = hasSamples ? scoreOf(trial) : "No run had been judged.";
    return { kind: "undecided", headline: "The canary ended undecided", detail, samples_remaining: null };
  }
  const rates = hasSamples ? "these rates" : "usual rates of failure";
  const remaining = samplesRemaining(trial, percent);
  const outlook =
    remaining === null
      ? `At this share and ${rates}, promotion is not in sight.`
      : `At ${rates}, it would take about ${remaining.toLocaleString("en")} more samples to advise promotion.`;
  const detail = `${hasSamples ? scoreOf(trial) : "No run has been judged yet."} ${outlook}`;
  return { kind: "undecided", headline: "Too early to tell", detail, samples_remaining: remaining };
}

/** `percent` is the canary's share, or null once it has ended. */
export function verdictOf(trial: Trial, percent: number | null): Verdict {
  if (isWorse(trial.bets)) {
    return {
      kind: "worse",
      headline: "The canary is worse than stable",
      detail: `${scoreOf(trial)} A canary that is as good as stable fails this test at most 1 time in 20.`,
      samples_remaining: null,
    };
  }
  if (trial.provedAt !== null) {
    return {
      kind: "not_worse",
      headline: "The canary is not worse than stable",
      detail: `${scoreOf(trial)} A canary that is ten points worse passes this test at most 1 time in 20.`,
      samples_remaining: 0,
    };
  }
  if (hasNothingToVerify(trial.totals)) {
    return {
      kind: "nothing_to_verify",
      headline: "There is nothing to verify",
      detail:
        "Runs end with no acceptance check and no review to say that they were right, so Reins will not advise promotion. " +
        "Give the agent's mission acceptance checks, or promote on your own judgement.",
      samples_remaining: null,
    };
  }
  return undecided(trial, percent);
}

export function explain({ headline, detail }: Verdict): string {
  return `${headline}. ${detail}`;
}
