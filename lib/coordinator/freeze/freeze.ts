import { type Actor, requireOwnerOr } from "@/lib/access/actor";
import { frozenNotice, loadServing } from "@/lib/agents/routing";
import { found } from "@/lib/base/errors";
import { loadGoal } from "@/lib/goals/goal";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { agentStream, append } from "@/lib/platform/events/log";
import { interrupt } from "@/lib/platform/jobs/interrupt";
import { HELD_BY_FREEZE } from "@/lib/proposals/states";
import { retryPromotion } from "@/lib/releases/promote";
import { replayForOpenReleases } from "@/lib/releases/regressions/gate";
import { cancelRun } from "@/lib/runs/finish-run";
import { GO_ON, leaveNote } from "@/lib/runs/notes";
import { isOwnWork } from "@/lib/runs/states";
import type { Run } from "@/prisma/generated/client";
import { approveForAgent } from "../gate";
import { holdLanding, involves } from "../landing-queue";
import { playTurn, type Turn } from "../turn";
import { activeRuns, unattendedLandings } from "./impact";

export type Freezing = { id: string; reason?: string | undefined };

/** Returns false if the agent is that way already. */
async function setFrozen(tx: Tx, actor: Actor, { id, reason }: Freezing, frozen: boolean): Promise<boolean> {
  if ((await loadServing(tx, id)).frozen === frozen) {
    return false;
  }
  await tx.agent.update({ where: { id }, data: { frozen } });
  const data = { agent_id: id, frozen, reason: reason?.trim() || null };
  append(tx, { stream: agentStream(id), by: actor }, { type: "agent.frozen", data });
  return true;
}

async function inGoal(tx: Tx, actor: Actor, goalId: string, act: (turn: Turn) => Promise<unknown>): Promise<void> {
  await playTurn({ tx, by: actor, goal: await loadGoal(tx, goalId) }, act);
}

/** One transaction. A run queued before it is cancelled here, and one queued after it is refused. */
export function freezeAgent(actor: Actor, freezing: Freezing): Promise<void> {
  return transact(async (tx) => {
    const agent = await tx.agent.findUnique({ where: { id: freezing.id }, select: { ownerId: true } });
    requireOwnerOr(actor, found(agent, "agent", freezing.id).ownerId, "releases.manage");
    if (!(await setFrozen(tx, actor, freezing, true))) {
      return;
    }
    for (const open of await activeRuns(tx, freezing.id)) {
      const run = await cancelRun(tx, open, actor);
      if (run.goalId && isOwnWork(run.role)) {
        await inGoal(tx, actor, run.goalId, (turn) => pauseAfter(turn, run));
      }
    }
    for (const proposal of await unattendedLandings(tx, freezing.id)) {
      interrupt(tx, proposal.id);
      const unit = await loadUnit(tx, proposal.unitId);
      await inGoal(tx, actor, proposal.goalId, (turn) => holdLanding(turn, unit, proposal, HELD_BY_FREEZE));
    }
  });
}

/** The run is heeded here, so that its end costs no attempt. A unit that a person paused still waits for that person. */
async function pauseAfter({ tx, by }: Turn, run: Run): Promise<void> {
  await tx.run.update({ where: { id: run.id }, data: { heeded: true } });
  const unit = await tx.unit.update({
    where: { id: run.unitId ?? "" },
    data: { workedMs: { increment: run.workedMs } },
  });
  if (run.workedMs > 0) {
    await leaveNote(tx, unit.id, GO_ON);
  }
  if (unit.status !== "paused") {
    await moveUnit(tx, unit, "paused", { waitsFor: "unfreeze", reason: frozenNotice(run.agentId) }, by);
  }
}

/** Paused units go on from their checkpoints, and a held countdown starts again from the top. */
export function unfreezeAgent(actor: Actor, freezing: Freezing): Promise<void> {
  return transact(async (tx) => {
    if (!(await setFrozen(tx, actor, freezing, false))) {
      return;
    }
    await replayForOpenReleases(tx, freezing.id, actor.id);
    await retryPromotion(tx, freezing.id);
    const paused = await tx.unit.findMany({
      where: { status: "paused", waitsFor: "unfreeze", agentId: freezing.id },
      orderBy: { id: "asc" },
    });
    for (const unit of paused) {
      await inGoal(tx, actor, unit.goalId, () => moveUnit(tx, unit, "pending", {}, actor));
    }
    for (const proposal of await tx.proposal.findMany({ where: { status: "approved", waitingOn: HELD_BY_FREEZE } })) {
      if (!(await involves(tx, proposal, { frozen: true }))) {
        const unit = await loadUnit(tx, proposal.unitId);
        await inGoal(tx, actor, proposal.goalId, (turn) =>
          approveForAgent(turn, unit, proposal, proposal.approvedBy ?? ""),
        );
      }
    }
  });
}
