import { loadUnit, moveUnit, type UnitChange } from "@/lib/goals/units";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import type { Unit } from "@/prisma/generated/client";
import { withdrawWork } from "../finish-unit";
import type { Turn } from "../turn";

/** Queues a unit for another run, and takes back from their gates its own work and all that was built from it. */
export async function sendBack(turn: Turn, unitId: string, fresh: boolean, change: UnitChange): Promise<void> {
  const { tx, by } = turn;
  const unit = await loadUnit(tx, unitId);
  await reopenTeam(turn, unit.parentId);
  await withdrawWork(turn, unit, "superseded");
  await cancelIfOpen(tx, unit.runId, by);
  // Accepted work is in the parent's staging now, so the unit goes on from there.
  const rebased = unit.parentId !== null && unit.stagingCommit === null && (fresh || unit.status === "done");
  await moveUnit(tx, unit, "pending", { ...change, fresh, plan: null, ...(rebased ? { baseCommit: null } : {}) });
}

async function reopenTeam(turn: Turn, teamId: string | null): Promise<Unit | null> {
  const team = teamId ? await loadUnit(turn.tx, teamId) : null;
  if (!team || team.waitsFor === "children" || team.status === "pending") {
    return team;
  }
  const above = await reopenTeam(turn, team.parentId);
  await withdrawWork(turn, team, "superseded");
  const staging =
    team.status === "done" && above ? { baseCommit: above.stagingCommit, stagingCommit: above.stagingCommit } : {};
  return moveUnit(turn.tx, team, "running", { ...staging, waitsFor: "children", asIs: false });
}
