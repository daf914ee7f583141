import type { Revision } from "@/lib/agents/revisions";
import { newId } from "@/lib/base/ids";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { maskSecrets } from "@/lib/platform/masking";
import type { Run, RunRole } from "@/prisma/generated/client";
import { executeRunJob } from "./jobs";
import { placeOf } from "./move-run";
import type { Allowance } from "./schema";

export type RunRequest = {
  role: RunRole;
  revision: Revision;
  input: string;
  startedById: string;
  projectId: string | null;
  baseCommit: string | null;
  goalId?: string;
  unitId?: string;
  simulation?: boolean;
  allowance?: Allowance;
  /** The run whose conversation goes on. Its files do too, unless the base has moved. */
  continues?: Run | undefined;
  /** The files to start from, if they are neither the base's nor the continued run's. */
  files?: string | null;
};

const UNBOUNDED: Allowance = { goal_cost_usd: null, unit_cost_usd: null, duration_ms: null };

export async function queueRun(
  tx: Tx,
  { revision, continues, files, allowance = UNBOUNDED, ...request }: RunRequest,
): Promise<Run> {
  const provider = await tx.provider.findUnique({
    where: { id: revision.definition.llm.provider },
    select: { kind: true },
  });
  const sameFiles = !files && continues?.baseCommit === request.baseCommit ? continues : undefined;
  const run = await tx.run.create({
    data: {
      ...request,
      id: newId("run"),
      status: "queued",
      input: maskSecrets(request.input),
      agentId: revision.agentId,
      revision: revision.hash,
      scripted: provider?.kind === "scripted",
      allowance: JSON.stringify(allowance),
      parentStepId: continues ? await lastStepId(tx, continues) : null,
      baseTree: sameFiles?.baseTree ?? null,
      headCommit: files ?? sameFiles?.headCommit ?? request.baseCommit,
      headTree: sameFiles?.headTree ?? null,
    },
  });
  append(tx, placeOf(run), { type: "run.status", data: { run_id: run.id, status: "queued", reason: null } });
  enqueue(tx, executeRunJob, { runId: run.id }, { queue: run.id });
  return run;
}

async function lastStepId(tx: Tx, run: Run): Promise<string | null> {
  const step = await tx.step.findFirst({
    where: { runId: run.id },
    orderBy: { position: "desc" },
    select: { id: true },
  });
  return step?.id ?? run.parentStepId;
}
