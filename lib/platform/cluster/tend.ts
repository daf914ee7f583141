import { config } from "../config";
import type { Cluster } from "../db/store";
import { transact } from "../db/transact";
import { handOutMissing, takeBackOrphans } from "../jobs/hand-out";
import { log } from "../log";

/** The keeper's round: it ends the leases that have lapsed, and sees that each run that is due has been handed out. */
export async function tend({ id, pool }: Cluster, canJudge: boolean): Promise<void> {
  const { leaseMs } = config();
  // An earlier keeper is gone for certain, since this one has its folder.
  const { rows } = await pool.query<{ id: string; pool: string | null }>(
    `SELECT id, "poolId" AS pool FROM "Worker" WHERE id <> $1
       AND (role = 'keeper' OR ($2 AND "seenAt" < now() AT TIME ZONE 'UTC' - $3 * interval '1 millisecond'))`,
    [id, canJudge, leaseMs],
  );
  const lapsed = rows.map((row) => row.id);
  if (lapsed.length > 0) {
    log().warn({ lapsed }, "These processes have lost their leases. Their runs go on elsewhere.");
    // One that is only paused still holds its locks.
    await pool.query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ANY($1)", [
      lapsed,
    ]);
  }
  await transact(async (tx) => {
    await tx.worker.deleteMany({ where: { id: { in: lapsed } } });
    await takeBackOrphans(
      tx,
      rows.flatMap((row) => row.pool ?? []),
      leaseMs,
    );
    await handOutMissing(tx);
  });
}
