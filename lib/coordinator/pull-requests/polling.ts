import type { Tx } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { followJob } from "../jobs";

const SOONEST_MS = 3000;
const LATEST_MS = 2 * 60_000;
const LONGEST_BACKOFF_MS = 15 * 60_000;

/** Most happens to a pull request just after something else has, so the wait grows with the time since then. */
export function pollDelay(idleMs: number, failures: number): number {
  const usual = Math.min(Math.max(idleMs / 2, SOONEST_MS), LATEST_MS);
  return Math.max(usual, Math.min(SOONEST_MS * 2 ** failures, LONGEST_BACKOFF_MS));
}

/** Takes the place of any poll that was due. A goal's polls share a queue, so no two talk to GitHub at once. */
export async function schedulePoll(tx: Tx, goalId: string, runAt: Date, failures: number): Promise<void> {
  const { round } = await tx.pullRequest.update({ where: { goalId }, data: { round: { increment: 1 } } });
  enqueue(tx, followJob, { goalId, round, failures }, { queue: `pull-request:${goalId}`, runAt });
}

/** Does nothing for a goal with no pull request to follow. */
export async function pollNow(tx: Tx, goalId: string): Promise<void> {
  const now = new Date();
  const { count } = await tx.pullRequest.updateMany({ where: { goalId, ended: false }, data: { activeAt: now } });
  if (count > 0) {
    await schedulePoll(tx, goalId, now, 0);
  }
}
