import { settleDraw } from "@/lib/agents/routing";
import { openRivals } from "@/lib/goals/forks";
import { unfinished } from "@/lib/goals/states";
import { dependentIds, loadUnit, moveUnit, type UnitChange } from "@/lib/goals/units";
import { findRow } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { forgetHolder } from "@/lib/projects/workspaces/pool";
import type { Placement } from "@/lib/proposals/schema";
import type { Unit } from "@/prisma/generated/client";
import { paragraphs, shareOf } from "./briefs";
import { givePlaceBack } from "./forks/take-place";
import { fulfilGoal } from "./fulfil-goal";
import { proposeJob } from "./jobs";
import { closeMatters, stopUnit } from "./stop-unit";
import type { Turn } from "./turn";
import { AWAITS_PICK } from "./why-person";

const NO_CHANGES = "No files changed, so there is nothing to review.";

/** Finished work goes to its gate if it changed files, and is done at once if it did not. */
export async function offerWork(turn: Turn, unit: Unit, changedFiles: boolean, change: UnitChange = {}): Promise<void> {
  if (!changedFiles) {
    return finishUnchanged(turn, unit, change);
  }
  const { version } = await moveUnit(turn.tx, unit, "running", { ...change, reason: "Preparing the proposal." });
  enqueue(turn.tx, proposeJob, { unitId: unit.id, version }, { queue: unit.id });
}

/** With no proposal to wait at a gate, a rival's reply still waits to be compared. */
export async function finishUnchanged(turn: Turn, unit: Unit, change: UnitChange = {}): Promise<void> {
  if (unit.rivalOf === null) {
    await settleDraw(turn.tx, unit.drawId, "unverified");
    await completeUnit(turn, unit, { ...change, reason: turn.goal.projectId ? NO_CHANGES : null });
  } else {
    await moveUnit(turn.tx, unit, "in_review", { ...change, waitsFor: "person", reason: AWAITS_PICK });
  }
}

export async function completeUnit(turn: Turn, unit: Unit, change: UnitChange = {}, landed?: Placement): Promise<void> {
  const { tx } = turn;
  await moveUnit(tx, unit, "done", change);
  forgetHolder(unit.id);
  await closeMatters(tx, unit, "resolved");
  await (unit.parentId ? gatherChildren(turn, unit.parentId) : fulfilGoal(turn, landed));
}

/** Once a team's last child has ended, their accepted work becomes the team's own. */
export async function gatherChildren(turn: Turn, parentId: string | null): Promise<void> {
  const { tx } = turn;
  if (!parentId || (await findRow(tx, "Unit", { parentId, status: unfinished, rivalOf: null }, ["id"]))) {
    return;
  }
  const team = await loadUnit(tx, parentId);
  const done = await tx.unit.findMany({
    where: { parentId, status: "done", OR: [{ rivalOf: null }, { id: { in: await displacedWriters(tx, parentId) } }] },
    orderBy: { id: "asc" },
    select: { title: true, output: true, startsAtMs: true, workedMs: true },
  });
  if (done.length === 0) {
    return cancelUnit(turn, team, "None of its tasks was accepted.");
  }
  const output = paragraphs(
    ...done.map((child) => `**${child.title}**\n\n${shareOf(child.output ?? "", done.length)}`),
  );
  const workedMs = Math.max(...done.map((child) => child.startsAtMs + child.workedMs)) - team.startsAtMs;
  await offerWork(turn, team, team.headCommit !== team.baseCommit, { output, workedMs });
}

/** A task that lost its place to a fork is no part of the team's result, unless it has left files there. */
async function displacedWriters(tx: Tx, parentId: string): Promise<string[]> {
  const displaced = await tx.unit.findMany({
    where: { parentId, status: "done", rivalOf: { not: null } },
    select: { id: true },
  });
  const applied = await tx.proposal.findMany({
    where: { unitId: { in: displaced.map(({ id }) => id) }, status: "applied" },
    select: { unitId: true },
  });
  return applied.map(({ unitId }) => unitId);
}

export async function blockUnit(turn: Turn, unit: Unit, reason: string): Promise<void> {
  await moveUnit(turn.tx, unit, "blocked", { waitsFor: "person", reason });
}

/** Cancels a unit with all that depends on it, since that could never start. The rest of its team goes on. */
export async function cancelUnit(turn: Turn, unit: Unit, reason: string): Promise<void> {
  const { tx } = turn;
  await stopUnit(turn, unit, "cancelled", reason);
  if (unit.rivalOf !== null) {
    return endEmptyExperiment(turn, await loadUnit(tx, unit.rivalOf));
  }
  const lost = (await givePlaceBack(turn, unit)) ? [] : [unit];
  for (const { id, key } of lost) {
    for (const dependent of await tx.unit.findMany({
      where: { id: { in: await dependentIds(tx, id) }, status: { in: unfinished } },
    })) {
      await stopUnit(turn, dependent, "cancelled", `It depends on "${key}", which was cancelled.`);
      lost.push(dependent);
    }
  }
  await gatherChildren(turn, unit.parentId);
}

async function endEmptyExperiment(turn: Turn, holder: Unit): Promise<void> {
  if (holder.waitsFor === "forks" && (await openRivals(turn.tx, holder.id)).length === 0) {
    await stopUnit(turn, holder, "cancelled", "None of its forks was accepted.");
  }
}
