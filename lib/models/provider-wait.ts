import type { Tx } from "@/lib/platform/db/transact";

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 60_000;

/** Bounds on a provider's own Retry-After, so that it can neither spin a run nor park it for a day. */
const SHORTEST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10 * 60_000;

/** `attempt` counts the rate limits in a row before this one. */
export function waitMs(retryAfterMs: number | null, attempt: number): number {
  if (retryAfterMs === null) {
    return Math.min(FIRST_BACKOFF_MS * 2 ** attempt, LONGEST_BACKOFF_MS);
  }
  return Math.min(Math.max(retryAfterMs, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
}

/** Makes every run on the provider wait, and returns until when. A longer wait that is already set stands. */
export async function holdProvider(
  tx: Tx,
  providerId: string,
  retryAfterMs: number | null,
  attempt: number,
): Promise<Date> {
  const waitUntil = new Date(Date.now() + waitMs(retryAfterMs, attempt));
  const held = await tx.provider.findUnique({ where: { id: providerId }, select: { waitUntil: true } });
  if (held?.waitUntil && held.waitUntil >= waitUntil) {
    return held.waitUntil;
  }
  await tx.provider.updateMany({ where: { id: providerId }, data: { waitUntil } });
  return waitUntil;
}
