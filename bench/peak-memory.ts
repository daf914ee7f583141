import { readdirSync, readFileSync } from "node:fs";

const SAMPLE_MS = 50;

function familyOf(pid: number): number[] {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    const children = threads.flatMap(
      (id) => readFileSync(`/proc/${pid}/task/${id}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return [pid, ...children.map(Number).flatMap(familyOf)];
  } catch {
    return [pid];
  }
}

/** Proportional set size, so that pages which ten copies of a program share count once. */
function megabytesOf(pid: number): number {
  try {
    return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** The most memory that `roots` and their descendants held together during `work`. Linux only. */
export async function peakMegabytes(roots: () => number[], work: () => Promise<unknown>): Promise<number> {
  let peak = 0;
  const sample = (): void => {
    const held = roots().flatMap(familyOf).map(megabytesOf);
    peak = Math.max(
      peak,
      held.reduce((sum, one) => sum + one, 0),
    );
  };
  const timer = setInterval(sample, SAMPLE_MS);
  await work().finally(() => clearInterval(timer));
  return peak;
}
