import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { holderOf, openRivals } from "@/lib/goals/forks";
import { whyIrreplaceable } from "@/lib/goals/open-work";
import { unfinished } from "@/lib/goals/states";
import { loadUnit } from "@/lib/goals/units";
import { append } from "@/lib/platform/events/log";
import type { Unit } from "@/prisma/generated/client";
import { reopenTeam } from "../steering/send-back";
import { stopUnit } from "../stop-unit";
import type { Turn } from "../turn";
import { takePlace } from "./take-place";

/** Gives `winner` the place that it contends for, and stops every other unit that does. */
export async function crown(turn: Turn, actor: Actor, winner: Unit, notes: string | undefined): Promise<Unit> {
  const { tx, goal } = turn;
  const holder = await holderOf(tx, winner);
  const rivals = await openRivals(tx, holder.id);
  requireChoice(winner, holder, rivals);
  const isUpset = winner.id !== holder.id;
  const contenders = holder.kind === "experiment" || !unfinished.includes(holder.status) ? rivals : [holder, ...rivals];
  const losers = contenders.filter(({ id }) => id !== winner.id);
  append(
    tx,
    { stream: goal.id, unitId: winner.id, by: actor },
    {
      type: "winner.picked",
      data: { unit_id: winner.id, rejected_unit_ids: losers.map(({ id }) => id), notes: notes?.trim() || null },
    },
  );
  if (isUpset) {
    await unseat(turn, holder, winner);
  }
  for (const { id } of losers) {
    await stopUnit(turn, await loadUnit(tx, id), "cancelled", `${actor.name} picked "${winner.title}" instead.`);
  }
  return tx.unit.update({ where: { id: winner.id }, data: { rivalOf: null, pickedBy: actor.name } });
}

function requireChoice(winner: Unit, holder: Unit, rivals: Unit[]): void {
  if (rivals.length === 0) {
    const cause = holder.pickedBy ? `${holder.pickedBy} has picked "${holder.title}" already.` : "No fork is open.";
    throw new ReinsError("conflict", `There is no winner to pick. ${cause}`);
  }
  const hasFinished = winner.status === "in_review" || (winner.status === "done" && winner.id === holder.id);
  if (!hasFinished || winner.kind !== "task") {
    throw new ReinsError("conflict", `unit_id: "${winner.title}" is ${winner.status}. Pick one whose work is ready.`);
  }
}

async function unseat(turn: Turn, holder: Unit, winner: Unit): Promise<void> {
  const { tx, goal } = turn;
  const obstacle = await whyIrreplaceable(tx, goal, holder);
  if (obstacle) {
    throw new ReinsError("conflict", obstacle);
  }
  await reopenTeam(turn, winner.parentId);
  await tx.unit.update({ where: { id: winner.id }, data: { rivalOf: null } });
  await takePlace(turn, holder, winner.id);
  if (holder.kind !== "experiment") {
    await tx.unit.update({ where: { id: holder.id }, data: { rivalOf: winner.id, pickedBy: null } });
  } else if (unfinished.includes(holder.status)) {
    await stopUnit(turn, holder, "superseded", "A winner was picked.");
  }
}
