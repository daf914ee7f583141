import { EventEmitter } from "node:events";
import type { z } from "zod";
import { newId } from "@/lib/base/ids";
import { singleton } from "@/lib/base/singleton";
import type { Job } from "@/prisma/generated/client";
import { insertRows } from "../db/rows";
import { type Outbox, post, type Tx } from "../db/transact";
import { handOut, isHandedOut } from "./hand-out";

/** Declared by the folder that enqueues it. The coordinator says what handles it. */
export type JobKind<Payload> = { name: string; payload: z.ZodType<Payload> };

export type JobOptions = { runAt?: Date; queue?: string };

export const arrivals = singleton("job-arrivals", () => new EventEmitter<{ job: [Job] }>());

const jobs: Outbox<Job> = {
  name: "Jobs",
  async write(tx, rows) {
    await Promise.all([insertRows(tx, "Job", rows), handOut(tx, rows)]);
  },
  toPeers: (rows) => rows.filter((row) => !isHandedOut(row)).map(({ id }) => ({ kind: "job", id })),
  committed(rows) {
    for (const row of rows) {
      arrivals.emit("job", row);
    }
  },
};

export function jobKind<Payload>(name: string, payload: z.ZodType<Payload>): JobKind<Payload> {
  return { name, payload };
}

/** The job exists only if the transaction commits, and then runs at least once. */
export function enqueue<Payload>(tx: Tx, kind: JobKind<Payload>, payload: Payload, options: JobOptions = {}): void {
  post(tx, jobs, newJob(kind.name, JSON.stringify(payload), options));
}

/** Gives a job that used up its attempts a new set. */
export async function requeue(tx: Tx, job: Job): Promise<void> {
  await tx.job.delete({ where: { id: job.id } });
  post(tx, jobs, newJob(job.kind, job.payload, { queue: job.queue ?? undefined }));
}

function newJob(kind: string, payload: string, { runAt = new Date(), queue }: JobOptions): Job {
  if (Number.isNaN(runAt.getTime())) {
    throw new Error(`A job of kind ${kind} has no valid time to run at.`);
  }
  return { id: newId("job"), kind, payload, runAt, queue: queue ?? null, attempts: 0, error: null, failedAt: null };
}
