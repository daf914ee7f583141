import { runTaskList, type WorkerPool } from "graphile-worker";
import { z } from "zod";
import { config } from "../config";
import { db } from "../db/connection";
import { graphileLogger } from "../db/postgres/graphile-logger";
import { findRow } from "../db/rows";
import type { Cluster } from "../db/store";
import { RUN_JOB } from "../jobs/hand-out";
import type { JobRunner } from "../jobs/runner";

/** New jobs are announced, so this only covers an announcement that was missed. Each idle slot polls. */
const POLL_MS = 10_000;

/** A job's own row says that it is done, so Graphile Worker can be told late, and of many at once. */
const COMPLETION_BATCH_MS = 50;

/** This process's share of the runs. */
export class RunPool {
  active = 0;
  readonly #pool: WorkerPool;

  constructor(cluster: Cluster, jobs: JobRunner) {
    const execute = async (payload: unknown): Promise<void> => {
      this.active += 1;
      try {
        const job = await findRow(db(), "Job", { id: z.string().parse(payload), failedAt: null });
        await (job && jobs.carryOut(job));
      } finally {
        this.active -= 1;
      }
    };
    const options = { concurrency: config().maxRuns, pollInterval: POLL_MS, noHandleSignals: true };
    const preset = { worker: { completeJobBatchDelay: COMPLETION_BATCH_MS } };
    this.#pool = runTaskList({ ...options, preset, logger: graphileLogger() }, { [RUN_JOB]: execute }, cluster.pool);
  }

  get id(): string {
    return this.#pool.id;
  }

  /** Takes no more runs, and resolves once those that it has are done or stopped. */
  async close(): Promise<void> {
    await this.#pool.gracefulShutdown();
  }
}
