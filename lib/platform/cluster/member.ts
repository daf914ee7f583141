import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { WorkerRole } from "@/prisma/generated/client";
import { config } from "../config";
import { holdsFolder, takeFolder } from "../db/folder-lock";
import type { Cluster } from "../db/store";
import type { JobRunner } from "../jobs/runner";
import { log } from "../log";
import { RunPool } from "./run-pool";
import { tend } from "./tend";

export type Duties = {
  jobs: JobRunner;
  /** Called once, when this process has its data folder to itself. */
  takeOver(): Promise<void>;
  /** Others have been given its work, so it must stop. */
  leaseLost(): void;
};

const BEATS_PER_LEASE = 5;

const NOW = "now() AT TIME ZONE 'UTC'";

/** One process's part in a cluster: its lease, its runs, and the keeper's duties if they fall to it. */
export class Member {
  readonly #leaving = new AbortController();
  #role: WorkerRole = "web";
  #pool: RunPool | undefined;
  #beating = Promise.resolve();
  /** Since when every beat has reached the database on time. */
  #steadySince = Date.now();

  constructor(
    private readonly cluster: Cluster,
    private readonly duties: Duties,
  ) {}

  async join(): Promise<void> {
    await this.#enrol();
    await this.#beat();
    this.#beating = this.#keepBeating();
  }

  /** Lets the runs that it has go on, for as long as its lease is renewed. */
  async stopTakingRuns(): Promise<void> {
    await this.#pool?.close();
  }

  async leave(): Promise<void> {
    this.#leaving.abort();
    await this.#beating;
    await this.cluster.pool.query('DELETE FROM "Worker" WHERE id = $1', [this.cluster.id]).catch(() => undefined);
  }

  async #enrol(): Promise<void> {
    const role = this.cluster.role === "worker" ? "worker" : "web";
    await this.cluster.pool.query(
      `INSERT INTO "Worker" (id, role, host, pid, url, "maxRuns", "startedAt", "seenAt")
       VALUES ($1, $2, $3, $4, $5, 0, ${NOW}, ${NOW})`,
      [this.cluster.id, role, hostname(), process.pid, role === "web" ? config().url : null],
    );
  }

  async #keepBeating(): Promise<void> {
    const { leaseMs } = config();
    const { signal } = this.#leaving;
    while (!signal.aborted) {
      const startedAt = Date.now();
      try {
        await sleep(leaseMs / BEATS_PER_LEASE, undefined, { signal });
        this.#steadySince = Date.now() - startedAt > leaseMs / 2 ? Date.now() : this.#steadySince;
        await this.#beat();
      } catch (error) {
        this.#steadySince = Date.now();
        log()[signal.aborted ? "debug" : "warn"]({ err: error }, "A heartbeat failed.");
      }
    }
  }

  async #beat(): Promise<void> {
    if (this.#role === "web" && (holdsFolder() || takeFolder())) {
      await this.#takeOver();
    }
    if (await this.#renew()) {
      // After an outage every lease looks lapsed, so their holders get a whole lease to be heard from.
      const canJudge = Date.now() - this.#steadySince > config().leaseMs;
      await (this.#role === "keeper" && tend(this.cluster, canJudge));
    } else if (this.#role === "web") {
      await this.#enrol();
    } else {
      this.#leaving.abort();
      this.duties.leaseLost();
    }
  }

  async #takeOver(): Promise<void> {
    await this.duties.takeOver();
    this.#role = this.cluster.role === "worker" ? "worker" : "keeper";
    this.#pool = config().maxRuns > 0 ? new RunPool(this.cluster, this.duties.jobs) : undefined;
  }

  async #renew(): Promise<boolean> {
    const pool = this.#pool;
    const { rowCount } = await this.cluster.pool.query(
      `UPDATE "Worker" SET "seenAt" = ${NOW}, role = $2, "poolId" = $3, "maxRuns" = $4, "activeRuns" = $5 WHERE id = $1`,
      [this.cluster.id, this.#role, pool?.id, pool ? config().maxRuns : 0, pool?.active ?? 0],
    );
    return rowCount === 1;
  }
}
