import { settleDraw } from "@/lib/agents/routing";
import { openRivals } from "@/lib/goals/forks";
import { unfinished } from "@/lib/goals/states";
import { moveUnit } from "@/lib/goals/units";
import type { Tx } from "@/lib/platform/db/transact";
import { interrupt } from "@/lib/platform/jobs/interrupt";
import { forgetHolder } from "@/lib/projects/workspaces/pool";
import { moveProposal, refuseWhileLanding, undecidedProposal } from "@/lib/proposals/proposal";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import { withdrawQuestions } from "@/lib/runs/questions";
import type { Unit } from "@/prisma/generated/client";
import { pollNow } from "./pull-requests/polling";
import type { Turn } from "./turn";

/** Takes a unit's work back from its gate: its proposal, any agent review of it, and any checks under way. */
export async function withdrawWork({ tx, by }: Turn, unit: Unit, status: "superseded" | "rejected"): Promise<void> {
  const proposal = await undecidedProposal(tx, unit.id);
  if (proposal) {
    refuseWhileLanding(proposal);
    interrupt(tx, proposal.id);
    await cancelIfOpen(tx, proposal.reviewRunId, by);
    await moveProposal(tx, proposal, status, { change: { applyAt: null, waitingOn: null, reviewRunId: null }, by });
  }
  await withdrawQuestions(tx, unit.id);
  interrupt(tx, unit.id);
}

/** Ends one unit and all under it, and nothing else. */
export async function stopUnit(
  turn: Turn,
  unit: Unit,
  status: "cancelled" | "superseded",
  reason: string,
): Promise<void> {
  const { tx, by } = turn;
  await stopChildren(turn, unit, status, reason);
  if (unit.runId !== null || unit.kind === "team") {
    await withdrawWork(turn, unit, "rejected");
    await cancelIfOpen(tx, unit.runId, by);
    forgetHolder(unit.id);
  }
  await settleDraw(tx, unit.drawId, "cancelled");
  await closeMatters(tx, unit, "closed");
  await moveUnit(tx, unit, status, { reason, plan: null }, by);
}

export async function stopChildren(
  turn: Turn,
  unit: Unit,
  status: "cancelled" | "superseded",
  reason: string,
): Promise<void> {
  for (const child of await unitsUnder(turn.tx, unit)) {
    await stopUnit(turn, child, status, reason);
  }
}

async function unitsUnder(tx: Tx, { id, kind }: Unit): Promise<Unit[]> {
  if (kind === "experiment") {
    return openRivals(tx, id);
  }
  return kind === "team" ? tx.unit.findMany({ where: { parentId: id, status: { in: unfinished } } }) : [];
}

/** Ends the conflict that a unit was reconciling. For a goal's root, a poll then closes any pull request that is still open. */
export async function closeMatters(tx: Tx, unit: Unit, status: "resolved" | "closed"): Promise<void> {
  if (unit.forkedFrom) {
    await tx.conflict.updateMany({ where: { unitId: unit.id, status: "reconciling" }, data: { status } });
  }
  if (unit.parentId === null) {
    await pollNow(tx, unit.goalId);
  }
}
