/*
 * A job's row is the record of it on either database. Where several processes share one, Graphile Worker decides which
 * of them executes each run. It is given only the row's id, so whatever it loses can be given to it again.
 */
import { type Job, Prisma } from "@/prisma/generated/client";
import { cluster } from "../db/connection";
import { execute } from "../db/driver";
import type { Tx } from "../db/transact";

/** The one kind of job that any process can take. Every other needs the git store, or must keep its order. */
export const RUN_JOB = "run.execute";

export function isHandedOut({ kind }: Pick<Job, "kind">): boolean {
  return kind === RUN_JOB && cluster() !== null;
}

/** One that is not due yet is left for `handOutMissing`. */
export async function handOut(tx: Tx, jobs: Job[]): Promise<void> {
  const ids = jobs.filter((job) => isHandedOut(job) && job.runAt <= new Date()).map(({ id }) => id);
  if (ids.length > 0) {
    // A spec is an identifier, a payload, a queue, a time, the most attempts, a key, a priority and flags.
    const specs = Prisma.sql`
      SELECT (${RUN_JOB}::text, to_json(id), null, null, null, id, null, null)::graphile_worker.job_spec
      FROM json_array_elements_text(${JSON.stringify(ids)}::json) id`;
    await execute(tx, Prisma.sql`SELECT count(*) FROM graphile_worker.add_jobs(ARRAY(${specs}))`);
  }
}

/** Takes back the jobs of processes that are gone. Each is handed out under a new id, which its last holder cannot complete. */
export async function takeBackOrphans(tx: Tx, lapsedPools: string[], leaseMs: number): Promise<void> {
  // A pool can take a job just before its name is on record, so an unknown one is given a lease's time.
  const orphans = await tx.$queryRaw<{ id: bigint; pool: string }[]>`
    SELECT id, locked_by AS pool FROM graphile_worker.jobs
    WHERE locked_by IN (SELECT json_array_elements_text(${JSON.stringify(lapsedPools)}::json))
      OR (locked_at < now() - ${leaseMs}::float8 * interval '1 millisecond'
        AND NOT EXISTS (SELECT FROM "Worker" WHERE "poolId" = locked_by))`;
  for (const { id, pool } of orphans) {
    await tx.$executeRaw`SELECT graphile_worker.force_unlock_workers(ARRAY[${pool}::text])`;
    await tx.$executeRaw`SELECT graphile_worker.complete_jobs(ARRAY[${id}::bigint])`;
  }
}

/** Hands out each run that is due and that Graphile Worker does not have. */
export async function handOutMissing(tx: Tx): Promise<void> {
  const missing = await tx.$queryRaw<Job[]>`
    SELECT * FROM "Job" WHERE kind = ${RUN_JOB} AND "failedAt" IS NULL AND "runAt" <= ${new Date()}
      AND NOT EXISTS (SELECT FROM graphile_worker.jobs WHERE key = "Job".id)
    ORDER BY id`;
  await handOut(tx, missing);
}
