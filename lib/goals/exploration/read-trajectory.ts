import { type Page, type PageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { lineageOf } from "@/lib/runs/history";
import { loadRun } from "@/lib/runs/single-runs";
import { showStep } from "@/lib/runs/views";
import type { TrajectoryStep } from "./replay-schema";

/** An inherited step is older than every step after it, so ids give the order across runs too. */
export async function readTrajectory({ id, ...page }: PageQuery & { id: string }): Promise<Page<TrajectoryStep>> {
  const lineage = await lineageOf(db(), await loadRun(db(), id));
  const stretches = lineage.map((run, index) => {
    const handedOverAt = lineage[index + 1]?.parentStepId;
    return handedOverAt ? { runId: run.id, id: { lte: handedOverAt } } : { runId: run.id };
  });
  const steps = await db().step.findMany({
    ...pageWindow(page, "asc", { OR: stretches }),
    include: { run: { select: { baseCommit: true } } },
  });
  return toPage(steps, page, (step) => ({ ...showStep(step), run_id: step.runId, base_commit: step.run.baseCommit }));
}
