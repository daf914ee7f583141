import { updateGoal } from "@/lib/goals/goal";
import { dependentIds } from "@/lib/goals/units";
import type { Tx } from "@/lib/platform/db/transact";
import type { Unit } from "@/prisma/generated/client";
import type { Turn } from "../turn";

/** All that depended on `from`, or was an alternative to it, follows the unit `toId`, and counts it as not yet done. */
export async function takePlace(turn: Turn, from: Unit, toId: string): Promise<void> {
  const { tx, goal } = turn;
  if (from.status === "done") {
    await tx.unit.updateMany({
      where: { id: { in: await dependentIds(tx, from.id) } },
      data: { unmet: { increment: 1 } },
    });
  }
  await tx.dependency.updateMany({ where: { dependsOnId: from.id }, data: { dependsOnId: toId } });
  await tx.unit.updateMany({ where: { rivalOf: from.id }, data: { rivalOf: toId } });
  // A conflict that was being reconciled ends with the unit that finishes the job.
  await tx.conflict.updateMany({ where: { unitId: from.id, status: "reconciling" }, data: { unitId: toId } });
  if (goal.rootId === from.id) {
    turn.goal = await updateGoal(tx, goal, { rootId: toId });
  }
}

/** A restart of its team takes a displaced task's files out of the staging, and nothing writes them again. */
async function wasTakenBack(tx: Tx, { id }: Unit): Promise<boolean> {
  const newest = await tx.proposal.findFirst({
    where: { unitId: id, gate: "task" },
    orderBy: { id: "desc" },
    select: { status: true },
  });
  return newest?.status === "reverted";
}

/** A winner that is given up hands its place back to the finished work that it had displaced. Returns whether there was any. */
export async function givePlaceBack(turn: Turn, from: Unit): Promise<boolean> {
  const { tx } = turn;
  const displaced = await tx.unit.findFirst({ where: { rivalOf: from.id, status: "done" }, orderBy: { id: "desc" } });
  if (!displaced || (await wasTakenBack(tx, displaced))) {
    return false;
  }
  await tx.unit.updateMany({
    where: { id: { in: await dependentIds(tx, from.id) } },
    data: { unmet: { decrement: 1 } },
  });
  await tx.unit.update({ where: { id: displaced.id }, data: { rivalOf: null } });
  await takePlace(turn, from, displaced.id);
  await tx.unit.update({ where: { id: from.id }, data: { rivalOf: displaced.id } });
  return true;
}
