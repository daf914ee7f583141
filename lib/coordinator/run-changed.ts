import { found } from "@/lib/base/errors";
import type { RaisedSignal } from "@/lib/base/steering";
import { resultOf } from "@/lib/goals/exploration/confidence";
import { loadGoal } from "@/lib/goals/goal";
import { dependencyIds, loadUnit, moveUnit } from "@/lib/goals/units";
import { findRow, updateRow, updateRows } from "@/lib/platform/db/rows";
import { transact } from "@/lib/platform/db/transact";
import { undecidedProposal } from "@/lib/proposals/proposal";
import { failureKind, recoveryFrom } from "@/lib/runs/failures";
import { waitingNotes } from "@/lib/runs/notes";
import { hasOpenQuestion } from "@/lib/runs/questions";
import { isOwnWork, runStates } from "@/lib/runs/states";
import type { Run, Unit } from "@/prisma/generated/client";
import { blockUnit, offerWork } from "./finish-unit";
import { receiveVerdict } from "./gate";
import { receivePlan } from "./plans";
import { steer } from "./steering/steer";
import { playTurn, type Turn } from "./turn";

/** Takes a turn on a run's goal. The run is read inside it, so a late or repeated job acts on what is true now. */
function turnOnRun(runId: string, act: (turn: Turn, run: Run, unit: Unit) => Promise<void>): Promise<void> {
  return transact(async (tx) => {
    const run = await findRow(tx, "Run", { id: runId });
    if (run?.goalId && run.unitId) {
      const [goal, unit] = await Promise.all([loadGoal(tx, run.goalId), loadUnit(tx, run.unitId)]);
      await playTurn({ tx, goal, by: undefined }, (turn) => act(turn, run, unit));
    }
  });
}

export function onRunChanged({ runId }: { runId: string }): Promise<void> {
  return turnOnRun(runId, heed);
}

/** Acts on how a run stands: once on its end, and as often as needed on whether it waits for a person. */
export async function heed(turn: Turn, run: Run, given: Unit): Promise<void> {
  const { tx } = turn;
  const isOwnRun = given.runId === run.id && given.status === "running";
  const proposal = isOwnWork(run.role) ? null : await undecidedProposal(tx, given.id);
  const review = proposal?.reviewRunId === run.id ? proposal : null;
  if (!runStates.isFinal(run.status)) {
    return isOwnRun || review ? followWait(turn, run, given) : undefined;
  }
  if (run.heeded || (given.runId === run.id && given.status === "paused")) {
    return;
  }
  const [charged] = await Promise.all([
    updateRow(tx, "Unit", { id: given.id }, { workedMs: { increment: run.workedMs }, updatedAt: new Date() }),
    updateRows(tx, "Run", { id: run.id }, { heeded: true }),
  ]);
  const unit = found(charged, "unit", given.id);
  if (review) {
    await receiveVerdict(turn, unit, review, run);
  } else if (isOwnRun) {
    await receiveWork(turn, unit, run);
  }
}

async function followWait({ tx }: Turn, run: Run, unit: Unit): Promise<void> {
  const isAsking = await hasOpenQuestion(tx, run.id);
  if (isAsking !== (unit.waitsFor === "person")) {
    await moveUnit(tx, unit, unit.status, isAsking ? { waitsFor: "person", reason: run.waitingOn } : {});
  }
}

async function receiveWork(turn: Turn, unit: Unit, run: Run): Promise<void> {
  if (run.status === "cancelled") {
    return blockUnit(turn, unit, "Its run was cancelled. The work so far is kept.");
  }
  if (run.status === "failed") {
    const recovery = recoveryFrom[failureKind.parse(run.failure)];
    const restart = run.failure === "context" ? "context_lost" : "executor_failed";
    await steer(turn, {
      source: "step",
      severity: recovery === "revise" ? "request_changes" : "blocking",
      subjects: [unit],
      feedback: run.error ?? "",
      reset: recovery === "restart" ? restart : null,
      boundReached: recovery === "person",
      silent: recovery !== "revise",
    });
    return;
  }
  // Feedback can reach a paused unit after its run has ended.
  if ((await waitingNotes(turn.tx, run)).length > 0) {
    await moveUnit(turn.tx, unit, "pending");
  } else if (unit.kind === "plan") {
    await receivePlan(turn, unit, run);
  } else {
    await offerWork(turn, unit, run.headTree !== run.baseTree, { output: resultOf(run) });
  }
}

export type Raised = { signalId: string; runId: string; signal: RaisedSignal };

/** An agent's signal is about the task that it names, or else those that it depends on, or else its own work. */
export function onSignalRaised({ signalId, runId, signal: { feedback, severity, task_id } }: Raised): Promise<void> {
  return turnOnRun(runId, async (turn, _run, unit) => {
    const { tx } = turn;
    if ((await tx.signal.count({ where: { id: signalId } })) > 0) {
      return;
    }
    const named =
      task_id && unit.parentId
        ? await tx.unit.findMany({ where: { parentId: unit.parentId, key: task_id, status: { not: "superseded" } } })
        : [];
    const about =
      named.length > 0 ? named : await tx.unit.findMany({ where: { id: { in: await dependencyIds(tx, [unit.id]) } } });
    // A fork is only an alternative, so it has no say over the work of others.
    const isOwn = about.length === 0 || unit.rivalOf !== null;
    await steer(turn, {
      id: signalId,
      source: "agent",
      severity,
      feedback,
      subjects: isOwn ? [unit] : about,
      raisedBy: unit.id,
    });
  });
}
