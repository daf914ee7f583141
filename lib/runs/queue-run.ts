import { type Route, refuseFrozen } from "@/lib/agents/routing";
import { newId } from "@/lib/base/ids";
import { findRow, insertRow } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskSecrets } from "@/lib/platform/masking";
import type { Run, RunRole } from "@/prisma/generated/client";
import { executeRunJob } from "./jobs";
import { placeOf } from "./move-run";
import type { Allowance } from "./schema";

export type RunRequest = Route & {
  role: RunRole;
  input: string;
  startedById: string;
  /** Set when starting this run is itself a person's act. */
  by?: Origin;
  projectId: string | null;
  baseCommit: string | null;
  goalId?: string;
  unitId?: string;
  releaseId?: string;
  replayId?: string;
  simulation?: boolean;
  allowance?: Allowance;
  /** The run whose conversation goes on. Its files do too, unless the base has moved. */
  continues?: Run | undefined;
  /** For a fork: the step of another unit's run from which its conversation goes on. */
  parentStepId?: string | null;
  /** The files to start from, if they are neither the base's nor the continued run's. */
  files?: string | null;
};

const UNBOUNDED: Allowance = { goal_cost_usd: null, unit_cost_usd: null, duration_ms: null };

/** The only way that a run comes to be, so a freeze either refuses it here or finds it and cancels it. */
export async function queueRun(
  tx: Tx,
  { revision, draw, parentStepId, continues, files, by, allowance = UNBOUNDED, ...request }: RunRequest,
): Promise<Run> {
  const { llm } = revision.definition;
  const [provider] = await Promise.all([
    llm && findRow(tx, "Provider", { id: llm.provider }, ["kind"]),
    refuseFrozen(tx, revision.agentId),
  ]);
  const sameFiles = !files && continues?.baseCommit === request.baseCommit ? continues : undefined;
  const run = await insertRow(tx, "Run", {
    ...request,
    id: newId("run"),
    status: "queued",
    input: maskSecrets(request.input),
    agentId: revision.agentId,
    revision: revision.hash,
    scripted: provider?.kind === "scripted",
    allowance: JSON.stringify(allowance),
    parentStepId: continues ? await lastStepId(tx, continues) : parentStepId,
    drawId: draw?.id,
    baseTree: sameFiles?.baseTree ?? null,
    headCommit: files ?? sameFiles?.headCommit ?? request.baseCommit,
    headTree: sameFiles?.headTree ?? null,
    createdAt: new Date(),
  });
  if (draw) {
    await tx.draw.create({ data: { ...draw, runId: run.id } });
  }
  append(tx, placeOf(run, by), { type: "run.status", data: { run_id: run.id, status: "queued", reason: null } });
  enqueue(tx, executeRunJob, { runId: run.id }, { queue: run.id });
  return run;
}

export async function lastStepId(tx: Tx, run: Run): Promise<string | null> {
  const step = await tx.step.findFirst({
    where: { runId: run.id },
    orderBy: { position: "desc" },
    select: { id: true },
  });
  return step?.id ?? run.parentStepId;
}
