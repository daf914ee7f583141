import { ReinsError } from "@/lib/base/errors";
import { loadUnit } from "@/lib/goals/units";
import type { Reader } from "@/lib/platform/db/connection";
import { lineageOf } from "@/lib/runs/history";
import { lastStepId } from "@/lib/runs/queue-run";
import { loadRun } from "@/lib/runs/single-runs";
import type { Unit, UnitStatus } from "@/prisma/generated/client";

/** Where a fork begins. This is all that a redirect, a replay and a counterfactual differ in. */
export type StartingPoint = Pick<Unit, "forkStepId" | "baseCommit" | "headCommit"> & {
  forkReason: "redirect" | "replay" | "counterfactual";
};

const redirectable: UnitStatus[] = ["running", "paused", "blocked"];

export async function startingPoint(
  reader: Reader,
  unit: Unit,
  { from, constraint }: { from?: string | undefined; constraint?: string | undefined },
): Promise<StartingPoint> {
  if (from === undefined && redirectable.includes(unit.status)) {
    return { ...(await atLiveEdge(reader, unit)), forkReason: "redirect" };
  }
  if (unit.runId === null) {
    throw new ReinsError(
      "conflict",
      "This unit has not run yet, so there is nothing to fork. Send it a signal instead.",
    );
  }
  if (from === undefined && constraint !== undefined) {
    return { ...(await atLiveEdge(reader, unit)), forkReason: "replay" };
  }
  return from === undefined || from === "start" ? atStart(reader, unit.runId) : atStep(reader, unit, from);
}

async function atLiveEdge(reader: Reader, unit: Unit): Promise<Omit<StartingPoint, "forkReason">> {
  const { runId, fresh, forkStepId, baseCommit, headCommit } = unit;
  if (fresh || runId === null) {
    return { forkStepId: fresh ? null : forkStepId, baseCommit, headCommit };
  }
  const run = await loadRun(reader, runId);
  // On another base, the run's files would undo all that has been accepted since.
  const files = run.baseCommit === baseCommit ? run.headCommit : null;
  return { forkStepId: await lastStepId(reader, run), baseCommit, headCommit: headCommit ?? files };
}

/** The files that the unit's conversation began with, wherever the branch has gone since. */
async function atStart(reader: Reader, runId: string): Promise<StartingPoint> {
  const [first] = await lineageOf(reader, await loadRun(reader, runId));
  const step = await reader.step.findUnique({ where: { runId_position: { runId: first.id, position: 1 } } });
  const headCommit = step?.commit ?? first.headCommit;
  return { forkReason: "counterfactual", forkStepId: null, baseCommit: first.baseCommit, headCommit };
}

async function atStep(reader: Reader, unit: Unit, id: string): Promise<StartingPoint> {
  const step = await reader.step.findUnique({ where: { id }, include: { run: true } });
  if (step?.run.role !== "worker" || !(await descendsFrom(reader, unit, step.run.unitId))) {
    throw new ReinsError("invalid_input", `from: This unit's agent took no step "${id}". Give "start" or a step's id.`);
  }
  return { forkReason: "replay", forkStepId: id, baseCommit: step.run.baseCommit, headCommit: step.commit };
}

async function descendsFrom(reader: Reader, unit: Unit, ancestorId: string | null): Promise<boolean> {
  if (unit.id === ancestorId) {
    return true;
  }
  return unit.forkedFrom !== null && descendsFrom(reader, await loadUnit(reader, unit.forkedFrom), ancestorId);
}
