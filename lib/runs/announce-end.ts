import { settleDraw } from "@/lib/agents/routing";
import type { Tx } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import type { DrawOutcome, Run, Verification } from "@/prisma/generated/client";
import { releaseRunEndedJob, replayEndedJob, runFailedJob } from "./jobs";
import { tellCoordinator } from "./move-run";

/** Null when the run's files go on to a gate, whose first decision settles the draw. */
function outcomeOf(run: Run, verification: Verification): DrawOutcome | null {
  if (run.status !== "succeeded") {
    return run.status === "failed" ? "failure" : "cancelled";
  }
  if (run.unitId !== null && run.role === "worker" && run.headTree !== run.baseTree) {
    return null;
  }
  return verification === "verified" ? "success" : "unverified";
}

/** Tells all that waits on a run that it has ended. */
export async function announceEnd(tx: Tx, run: Run, verification: Verification): Promise<void> {
  const runId = run.id;
  tellCoordinator(tx, run);
  if (run.releaseId) {
    enqueue(tx, releaseRunEndedJob, { runId });
  }
  if (run.replayId) {
    enqueue(tx, replayEndedJob, { runId });
  } else if (run.status === "failed" && !run.simulation) {
    enqueue(tx, runFailedJob, { runId });
  }
  const outcome = outcomeOf(run, verification);
  if (outcome) {
    await settleDraw(tx, run.drawId, outcome);
  }
}
