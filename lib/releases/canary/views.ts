import { db } from "@/lib/platform/db/connection";
import { reliabilityFrom } from "@/lib/proofs/reliability";
import type { Release } from "@/prisma/generated/client";
import type { ArmView, CanaryEvidence, Comparison } from "../schema";
import { type ArmTotals, type Total, type Totals, trialOf } from "./trial";
import { verdictOf } from "./verdict";

function meanOf({ sum, count }: Total): number | null {
  return count > 0 ? sum / count : null;
}

function showArm({ success, failure, cancelled, unverified, costUsd, durationMs }: ArmTotals): ArmView {
  const { samples, score, interval } = reliabilityFrom({ verified: success, failed: failure, unverified: 0 });
  return {
    succeeded: success,
    failed: failure,
    cancelled,
    unverified,
    success_rate: samples > 0 ? score : null,
    interval,
    mean_cost_usd: meanOf(costUsd),
    mean_duration_ms: meanOf(durationMs),
  };
}

function showTotals({ samples, stable, canary }: Totals): Comparison {
  return { samples, stable: showArm(stable), canary: showArm(canary) };
}

/** `percent` is the canary's share, or null once it has ended. */
export async function showEvidence(release: Release, percent: number | null): Promise<CanaryEvidence> {
  const trial = trialOf(release);
  const { totals, series, after } = trial;
  const undecided = { releaseId: release.id, outcome: null, id: { gt: after } };
  return {
    ...showTotals(totals),
    verdict: verdictOf(trial, percent),
    waiting: percent === null ? 0 : await db().draw.count({ where: undecided }),
    series: (totals.samples % trial.stride === 0 ? series : [...series, totals]).map(showTotals),
  };
}
