import type { Reader } from "@/lib/platform/db/connection";
import { noReliability, type Reliability, type Verification } from "./schema";

export { noReliability };

type Counts = Record<Verification, number>;

/** The normal distribution's 97.5th percentile. */
const Z = 1.959964;

export function reliabilityFrom({ verified, failed, unverified }: Counts): Reliability {
  const samples = verified + failed + unverified;
  if (samples === 0) {
    return noReliability;
  }
  // The interval is symmetric in successes and failures, which keeps its ends at exactly 0 and 1.
  const interval: Reliability["interval"] = [wilsonLow(verified, samples), 1 - wilsonLow(samples - verified, samples)];
  return { samples, score: verified / samples, verified, failed, unverified, interval };
}

function wilsonLow(successes: number, samples: number): number {
  const spread = Z * Math.sqrt((successes * (samples - successes)) / samples + Z ** 2 / 4);
  return successes === 0 ? 0 : (successes + Z ** 2 / 2 - spread) / (samples + Z ** 2);
}

/** A revision with no counted run is absent from `revisions`. */
export async function reliabilityOf(
  reader: Reader,
  agentId: string,
): Promise<{ overall: Reliability; revisions: Map<string, Reliability> }> {
  const tallies = await reader.tally.findMany({ where: { agentId } });
  // What a fork made of another model says nothing about the agent.
  const variants = await reader.agentRevision.findMany({
    where: { agentId, variantOf: { not: null } },
    select: { hash: true },
  });
  const own = tallies.filter(({ revision }) => !variants.some(({ hash }) => hash === revision));
  const total = (kind: Verification): number => own.reduce((sum, tally) => sum + tally[kind], 0);
  return {
    overall: reliabilityFrom({ verified: total("verified"), failed: total("failed"), unverified: total("unverified") }),
    revisions: new Map(tallies.map((tally) => [tally.revision, reliabilityFrom(tally)])),
  };
}
