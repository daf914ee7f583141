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

/** After one round that warms both up, the sides take turns at going first, so that a drifting machine favours neither. */
export async function compare({ name, target, rounds, ...sides }: Race): Promise<Comparison> {
  console.error(`Measuring ${name}`);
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

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? Number.NaN;
}
