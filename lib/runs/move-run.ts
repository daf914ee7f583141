import { type Change, updateRow } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin, type Place } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import type { Run, RunStatus } from "@/prisma/generated/client";
import { executeRunJob, runChangedJob } from "./jobs";
import { runStates } from "./states";

/** The run has moved on since its executor read it, so that executor may write nothing more. */
export class LeaseLost extends Error {}

type RunChange = Change<"Run">;

export function placeOf(run: Pick<Run, "id" | "goalId" | "unitId">, by?: Origin): Place {
  return { stream: run.goalId ?? run.id, unitId: run.unitId, by };
}

/** Every write to a run goes through this fence. */
export async function updateRun(tx: Tx, run: Run, data: RunChange): Promise<Run> {
  const updated = await updateRow(tx, "Run", { id: run.id, version: run.version }, data);
  if (!updated) {
    throw new LeaseLost(`Run ${run.id} has changed.`);
  }
  return updated;
}

export async function moveRun(tx: Tx, run: Run, status: RunStatus, change: RunChange = {}, by?: Origin): Promise<Run> {
  runStates.check(run.status, status);
  const moved = await updateRun(tx, run, { waitingOn: null, ...change, status, version: run.version + 1 });
  const reason =
    run.status === status ? "Resumed from its checkpoint after a restart." : (moved.waitingOn ?? moved.error);
  append(tx, placeOf(run, by), { type: "run.status", data: { run_id: run.id, status, reason } });
  return moved;
}

export function tellCoordinator(tx: Tx, run: Run): void {
  if (run.goalId) {
    enqueue(tx, runChangedJob, { runId: run.id }, { queue: run.goalId });
  }
}

export function requeueRun(tx: Tx, run: Run): Promise<Run> {
  enqueue(tx, executeRunJob, { runId: run.id }, { queue: run.id });
  return moveRun(tx, run, "queued");
}
