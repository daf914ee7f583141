import { settleDraw } from "@/lib/agents/routing";
import { loadUnit, moveUnit, type UnitChange } from "@/lib/goals/units";
import type { Tx } from "@/lib/platform/db/transact";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import type { Unit } from "@/prisma/generated/client";
import { withdrawWork } from "../stop-unit";
import type { Turn } from "../turn";

/** Queues a unit for another run, and takes back from their gates its own work and all that was built from it. */
export async function sendBack(turn: Turn, unitId: string, fresh: boolean, change: UnitChange): Promise<void> {
  const { tx, by } = turn;
  const unit = await loadUnit(tx, unitId);
  await settleDraw(tx, unit.drawId, unit.status === "in_review" ? "failure" : "cancelled");
  await reopenTeam(turn, unit.rivalOf === null ? unit.parentId : null);
  await withdrawWork(turn, unit, "superseded");
  await cancelIfOpen(tx, unit.runId, by);
  await moveUnit(tx, unit, "pending", { ...change, ...(await startingFiles(tx, unit, fresh)), fresh, plan: null });
}

async function startingFiles(tx: Tx, unit: Unit, fresh: boolean): Promise<UnitChange> {
  // A planner for a team that has accepted work plans on top of that work.
  if (unit.kind === "plan" && unit.headCommit !== null) {
    return {};
  }
  const conflict =
    fresh && unit.forkedFrom
      ? await tx.conflict.findFirst({ where: { unitId: unit.id, status: "reconciling" } })
      : null;
  if (conflict) {
    return { baseCommit: conflict.tip, headCommit: conflict.markedCommit };
  }
  // With no base, a child starts from its parent's staging, which is where its accepted work is now.
  const base = unit.parentId === null || unit.rivalOf !== null ? {} : { baseCommit: null };
  return fresh || unit.status === "done" ? { ...base, headCommit: null } : {};
}

export async function reopenTeam(turn: Turn, teamId: string | null): Promise<Unit | null> {
  const team = teamId ? await loadUnit(turn.tx, teamId) : null;
  if (!team || team.waitsFor === "children" || team.status === "pending") {
    return team;
  }
  const above = await reopenTeam(turn, team.parentId);
  await withdrawWork(turn, team, "superseded");
  const staging = team.status === "done" && above ? { baseCommit: above.headCommit, headCommit: above.headCommit } : {};
  return moveUnit(turn.tx, team, "running", { ...staging, waitsFor: "children", asIs: false });
}
