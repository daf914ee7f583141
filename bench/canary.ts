// `npm run bench:canary`. docs/releases.md gives its figures.
import { type Scenario, simulateCanaries, type Tally } from "@/lib/testing/canary-simulation";

const SIZE = { canaries: 2000, horizon: 2000, seed: 20_270_102 };
const MOST_FALSE = 0.05;

const conditions: Record<string, Partial<Scenario>> = {
  "50% share": {},
  "10% share": { percents: [10] },
  "share moved between 10, 50 and 90%": { percents: [10, 50, 90] },
  retries: { retries: "uncounted" },
  "slow reviews": { slowReviews: true },
  "random cancellations": { cancellations: "random" },
  "cancellations that hide the canary's failures": { cancellations: "hiding" },
  "retries, slow reviews and random cancellations": {
    retries: "uncounted",
    slowReviews: true,
    cancellations: "random",
  },
};

function simulate(stable: number, canary: number, rest: Partial<Scenario>): ReturnType<typeof simulateCanaries> {
  return simulateCanaries({ success: { stable, canary }, percents: [50], ...rest }, SIZE);
}

function percent(rate: number): string {
  return `${(rate * 100).toFixed(1)}%`;
}

function errorRates(rest: Partial<Scenario>): Record<string, number> {
  const exposed = { ...rest, adviceIgnored: true };
  return {
    "false rollback, 95%": simulate(0.95, 0.95, exposed).rolledBack.rate,
    "false rollback, 70%": simulate(0.7, 0.7, exposed).rolledBack.rate,
    "false promotion, 95 to 85%": simulate(0.95, 0.85, rest).promoted.rate,
    "false promotion, 70 to 60%": simulate(0.7, 0.6, rest).promoted.rate,
  };
}

function timeTo({ rate, medianSamples, medianCanaryRuns }: Tally): string {
  return `${percent(rate)}, after ${medianSamples} samples (${medianCanaryRuns} canary runs)`;
}

function detectionTimes(rest: Partial<Scenario>): Record<string, string> {
  return {
    "95 to 70% rolled back": timeTo(simulate(0.95, 0.7, rest).rolledBack),
    "95 to 85% rolled back": timeTo(simulate(0.95, 0.85, rest).rolledBack),
    "95 to 95% promoted": timeTo(simulate(0.95, 0.95, rest).promoted),
    "80 to 80% promoted": timeTo(simulate(0.8, 0.8, rest).promoted),
  };
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

console.log(`${SIZE.canaries} canaries of up to ${SIZE.horizon} draws for each figure, from seed ${SIZE.seed}.`);
const errors = mapValues(conditions, errorRates);
console.table(mapValues(errors, (rates) => mapValues(rates, percent)));
console.table(mapValues(conditions, detectionTimes));
const control = simulate(0.95, 0.95, { retries: "counted", adviceIgnored: true }).rolledBack.rate;
console.log(`If retries were counted, false rollbacks at 95% would be ${percent(control)}.`);
process.exitCode = Object.values(errors).some((rates) => Math.max(...Object.values(rates)) > MOST_FALSE) ? 1 : 0;
