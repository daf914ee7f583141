/** Does the work once, checks the result, and resolves to the milliseconds that the work alone took. */
export type Side = () => Promise<number>;

export type Race = {
  name: string;
  /** How many times faster than the peer Reins aims to be. */
  target: number;
  rounds: number;
  reins: Side;
  peer: Side;
};

export type Comparison = { name: string; reinsMs: number; peerMs: number; ratio: number; target: number };

export async function timed<Result>(work: () => Promise<Result>): Promise<{ ms: number; result: Result }> {
  const startedAt = performance.now();
  const result = await work();
  return { ms: performance.now() - startedAt, result };
}

export function compare(race: Race): Promise<Comparison> {
  console.error(`Measuring ${race.name}`);
  return compareQuietly(race);
}

/** After one round that warms both up, the sides take turns at going first, so that a drifting machine favours neither. */
export async function compareQuietly({ name, target, rounds, ...sides }: Race): Promise<Comparison> {
  await sides.reins();
  await sides.peer();
  const times: Record<keyof typeof sides, number[]> = { reins: [], peer: [] };
  for (let round = 0; round < rounds; round += 1) {
    for (const side of round % 2 === 0 ? (["reins", "peer"] as const) : (["peer", "reins"] as const)) {
      times[side].push(await sides[side]());
    }
  }
  const reinsMs = median(times.reins);
  const peerMs = median(times.peer);
  return { name, reinsMs, peerMs, ratio: peerMs / reinsMs, target };
}

/** The least of `times` that at least this `share` of them do not exceed. */
export function percentile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1] ?? Number.NaN;
}

export function median(times: number[]): number {
  return percentile(times, 0.5);
}
