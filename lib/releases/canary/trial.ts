import { z } from "zod";
import { fromJson } from "@/lib/platform/db/stored";
import type { Release } from "@/prisma/generated/client";
import type { DrawOutcome } from "@/prisma/generated/enums";
import { betInOrder, betOnArrival, bets, isNotWorse, openingBets, type Sample } from "./rule";

const MOST_POINTS = 40;

const total = z.object({ sum: z.number(), count: z.int() });

const armTotals = z.object({
  success: z.int(),
  failure: z.int(),
  cancelled: z.int(),
  unverified: z.int(),
  costUsd: total,
  durationMs: total,
});

const totals = z.object({ samples: z.int(), stable: armTotals, canary: armTotals });

/** All that is known of one canary against one stable. Its size is bounded, so a draw costs the same however many went before. */
const trial = z.object({
  /** Draws up to this id were made against another stable. */
  after: z.string(),
  /** The last draw that has been bet on in order. */
  through: z.string(),
  /** When the one job that looks for overdue draws is to run. Any other is void. */
  looksAt: z.number(),
  bets,
  provedAt: z.number().nullable(),
  totals,
  /** The totals after every `stride` samples. */
  series: z.array(totals),
  stride: z.int(),
});

export type Total = z.infer<typeof total>;
export type ArmTotals = z.infer<typeof armTotals>;
export type Totals = z.infer<typeof totals>;
export type Trial = z.infer<typeof trial>;

/** What a draw's first run took. Null is unknown. */
export type Effort = { costUsd: number | null; durationMs: number | null };

export function trialOf(release: Pick<Release, "trial">): Trial {
  return fromJson(trial, release.trial ?? "null");
}

export function newTrial(after: string, looksAt: number): Trial {
  const none = { sum: 0, count: 0 };
  const arm = { success: 0, failure: 0, cancelled: 0, unverified: 0, costUsd: none, durationMs: none };
  const nothing = { samples: 0, stable: arm, canary: arm };
  return { after, through: after, looksAt, bets: openingBets, provedAt: null, totals: nothing, series: [], stride: 1 };
}

function plus(held: Total, value: number | null): Total {
  return value === null ? held : { sum: held.sum + value, count: held.count + 1 };
}

export function withOutcome(held: Trial, sample: Sample & { outcome: DrawOutcome }, effort: Effort): Trial {
  const before = held.totals[sample.arm];
  const arm = {
    ...before,
    [sample.outcome]: before[sample.outcome] + 1,
    costUsd: plus(before.costUsd, effort.costUsd),
    durationMs: plus(before.durationMs, effort.durationMs),
  };
  const now = { ...held.totals, samples: held.totals.samples + 1, [sample.arm]: arm };
  const stride = now.samples > held.stride * MOST_POINTS ? held.stride * 2 : held.stride;
  const series = [...held.series, now].filter(({ samples }) => samples % stride === 0);
  return { ...held, bets: betOnArrival(held.bets, sample), totals: now, series, stride };
}

/** Whether either side's work ends with nothing to say that it was right. There is then nothing to compare. */
export function hasNothingToVerify({ stable, canary }: Totals): boolean {
  return [stable, canary].some((arm) => arm.unverified > 0 && arm.success === 0);
}

export function withNextInOrder(held: Trial, draw: Sample & { id: string }, now: number): Trial {
  const placed = betInOrder(held.bets, draw);
  const proved = isNotWorse(placed) && !hasNothingToVerify(held.totals);
  return { ...held, through: draw.id, bets: placed, provedAt: held.provedAt ?? (proved ? now : null) };
}
