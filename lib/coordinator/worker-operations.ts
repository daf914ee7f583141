import { hostname } from "node:os";
import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { config } from "@/lib/platform/config";
import { cluster, db } from "@/lib/platform/db/connection";
import { queueDepth } from "@/lib/platform/jobs/depth";
import type { Worker } from "@/prisma/generated/client";
import { WorkerRole } from "@/prisma/generated/enums";

const workerView = z.object({
  id: z.string(),
  role: z.enum(WorkerRole).describe("keeper: the server that lands work; web: another server; worker: runs only"),
  host: z.string(),
  pid: z.int(),
  active_runs: z.int(),
  max_runs: z.int(),
  started_at: z.iso.datetime(),
  seen_at: z.iso.datetime(),
});

export type WorkerView = z.infer<typeof workerView>;

function showWorker({
  id,
  role,
  host,
  pid,
  activeRuns,
  maxRuns,
  startedAt,
  seenAt,
}: Omit<Worker, "url" | "poolId">): WorkerView {
  const times = { started_at: startedAt.toISOString(), seen_at: seenAt.toISOString() };
  return { id, role, host, pid, active_runs: activeRuns, max_runs: maxRuns, ...times };
}

/** On SQLite there is one process, which needs no row. */
async function thisProcess(): Promise<WorkerView> {
  const runs = { activeRuns: await db().run.count({ where: { status: "running" } }), maxRuns: config().maxRuns };
  const times = { startedAt: new Date(performance.timeOrigin), seenAt: new Date() };
  return showWorker({ id: "this", role: "keeper", host: hostname(), pid: process.pid, ...runs, ...times });
}

export const workerOperations = {
  list: operation("read", {
    method: "GET",
    path: "/workers",
    summary: "List the processes at work, and how much waits for them",
  })
    .output(
      z.object({
        items: z.array(workerView),
        next_cursor: z.null(),
        database: z.enum(["sqlite", "postgresql"]),
        queued_runs: z.int(),
        jobs: z.object({ due: z.int().describe("Those under way too"), scheduled: z.int(), failed: z.int() }),
      }),
    )
    .handler(async () => ({
      items: cluster()
        ? (await db().worker.findMany({ orderBy: { id: "asc" } })).map(showWorker)
        : [await thisProcess()],
      next_cursor: null,
      database: cluster() ? "postgresql" : "sqlite",
      queued_runs: await db().run.count({ where: { status: "queued" } }),
      jobs: await queueDepth(),
    })),
};
