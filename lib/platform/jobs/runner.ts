import { AsyncResource } from "node:async_hooks";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { messageOf } from "@/lib/base/errors";
import { type Job, Prisma } from "@/prisma/generated/client";
import { db } from "../db/connection";
import { execute } from "../db/driver";
import { outlastingOutages } from "../db/outage";
import { type PeerMessage, peers } from "../db/peers";
import { fromJson } from "../db/stored";
import { type Outbox, postAlone, transact } from "../db/transact";
import { append, INSTANCE } from "../events/log";
import { log } from "../log";
import { maskSecrets } from "../masking";
import { inTurn } from "../turns";
import { arrivals, type JobKind } from "./enqueue";
import { isHandedOut } from "./hand-out";

export type JobHandler = { name: string; limit: LimitFunction; run(payload: string, stop: AbortSignal): Promise<void> };

const MAX_ATTEMPTS = 5;
const FIRST_RETRY_MS = 100;

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const finishedJobs: Outbox<string> = {
  name: "Finished jobs",
  async write(tx, ids) {
    await execute(tx, Prisma.sql`DELETE FROM "Job" WHERE id IN (${Prisma.join(ids)})`);
  },
  committed() {},
};

/** `run` must be idempotent, and must throw soon after `stop` aborts: the job then runs again at the next start. */
export function handle<Payload>(
  kind: JobKind<Payload>,
  run: (payload: Payload, stop: AbortSignal) => Promise<void>,
  concurrency = 16,
): JobHandler {
  return { name: kind.name, limit: pLimit(concurrency), run: (json, stop) => run(fromJson(kind.payload, json), stop) };
}

/** Resolves once the jobs that are due in a queue have ended. */
export function queueSettled(queue: string): Promise<void> {
  return inTurn(`queue:${queue}`, () => Promise.resolve());
}

/** Drains the job table in this process. A row stays until its job is done, so a crash loses none. */
export class JobRunner {
  readonly #handlers: Map<string, JobHandler>;
  readonly #active = new Map<string, Promise<void>>();
  readonly #stop = new AbortController();
  #reading = Promise.resolve();

  constructor(handlers: JobHandler[]) {
    this.#handlers = new Map(handlers.map((handler) => [handler.name, handler]));
    setMaxListeners(0, this.#stop.signal);
  }

  get stopping(): AbortSignal {
    return this.#stop.signal;
  }

  /** Takes every job that is not handed out, those in the table and those to come. One process does this at a time. */
  async start(): Promise<void> {
    arrivals.on("job", this.#take);
    peers.on("message", this.#hear);
    await this.#takeStored({});
  }

  async stop(): Promise<void> {
    arrivals.off("job", this.#take);
    peers.off("message", this.#hear);
    this.#stop.abort();
    await this.#reading;
    await Promise.all(this.#active.values());
  }

  /** Resolves once the job is done, has failed for good, or is stopped. It never rejects. */
  carryOut(job: Job): Promise<void> {
    const work =
      this.#active.get(job.id) ??
      this.#seeThrough(job)
        .catch((error: unknown) => {
          if (!this.#stop.signal.aborted) {
            log().error({ err: error, job: job.id }, "A job could not be recorded. It runs again at the next start.");
          }
        })
        .finally(() => this.#active.delete(job.id));
    this.#active.set(job.id, work);
    return work;
  }

  /** Bound, or a job would run in the context of the request that enqueued it, where Next takes over `fetch`. */
  readonly #take = AsyncResource.bind((job: Job): void => {
    if (!isHandedOut(job)) {
      void this.carryOut(job);
    }
  });

  /** One read at a time, so that jobs are taken in the order in which they were heard of. */
  readonly #hear = (message: PeerMessage): void => {
    if (message.kind === "job" || message.kind === "missed") {
      const read = (): Promise<void> => this.#takeStored(message.kind === "job" ? { id: message.id } : {});
      this.#reading = this.#reading
        .then(() => outlastingOutages(read, this.#stop.signal))
        .catch((error: unknown) => log().debug({ err: error }, "New jobs were not read."));
    }
  };

  async #takeStored(which: { id?: string }): Promise<void> {
    for (const job of await db().job.findMany({ where: { ...which, failedAt: null }, orderBy: { id: "asc" } })) {
      this.#take(job);
    }
  }

  async #seeThrough(job: Job): Promise<void> {
    const { signal } = this.#stop;
    const run = (): Promise<void> => outlastingOutages(() => this.#run(job), signal);
    let { runAt, attempts } = job;
    while (attempts < MAX_ATTEMPTS) {
      await sleepUntil(runAt, signal);
      try {
        await (job.queue === null ? run() : inTurn(`queue:${job.queue}`, run));
        await outlastingOutages(() => postAlone(finishedJobs, job.id), signal);
        return;
      } catch (error) {
        signal.throwIfAborted();
        runAt = new Date(Date.now() + FIRST_RETRY_MS * 4 ** attempts);
        attempts += 1;
        await outlastingOutages(() => recordFailure({ ...job, runAt, attempts }, error), signal);
      }
    }
  }

  async #run(job: Job): Promise<void> {
    const handler = this.#handlers.get(job.kind);
    if (!handler) {
      throw new Error(`Nothing handles jobs of kind ${job.kind}.`);
    }
    await handler.limit(() => {
      this.#stop.signal.throwIfAborted();
      return handler.run(job.payload, this.#stop.signal);
    });
  }
}

async function sleepUntil(time: Date, signal: AbortSignal): Promise<void> {
  while (time.getTime() > Date.now()) {
    await sleep(Math.min(time.getTime() - Date.now(), LONGEST_TIMER_MS), undefined, { signal });
  }
}

async function recordFailure({ id, kind, runAt, attempts }: Job, cause: unknown): Promise<void> {
  log().error({ err: cause, job: id, kind, attempts }, "A job failed.");
  const failedAt = attempts < MAX_ATTEMPTS ? null : new Date();
  await transact(async (tx) => {
    await tx.job.updateMany({
      where: { id },
      data: { runAt, attempts, failedAt, error: maskSecrets(messageOf(cause)) },
    });
    if (failedAt) {
      append(tx, { stream: INSTANCE }, { type: "record.changed", data: { kind: "job", id, action: "updated" } });
    }
  });
}
