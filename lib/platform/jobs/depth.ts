import { db } from "../db/connection";

export async function queueDepth(): Promise<Record<"due" | "scheduled" | "failed", number>> {
  const now = new Date();
  return {
    due: await db().job.count({ where: { failedAt: null, runAt: { lte: now } } }),
    scheduled: await db().job.count({ where: { failedAt: null, runAt: { gt: now } } }),
    failed: await db().job.count({ where: { failedAt: { not: null } } }),
  };
}
