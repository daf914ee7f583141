import { plural } from "@/lib/base/text";
import { unfinished } from "@/lib/goals/states";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import type { Entry } from "./entry";

/** One entry for each comparison, from the moment that any of its forks is ready. */
export async function winnerEntries(): Promise<Entry[]> {
  const rivals = await db().unit.findMany({
    where: { status: { in: unfinished }, rivalOf: { not: null } },
    orderBy: { updatedAt: "asc" },
    select: { id: true, rivalOf: true, status: true, waitsFor: true, updatedAt: true },
  });
  const ready = rivals.filter(({ status, waitsFor }) => status === "in_review" && waitsFor === "person");
  const holders = await db().unit.findMany({
    where: { id: { in: ready.flatMap(({ rivalOf }) => rivalOf ?? []) } },
    select: { id: true, title: true, parentId: true, goalId: true, goal: { select: { title: true, scripted: true } } },
  });
  return holders.map(({ id, title, parentId, goalId, goal }) => {
    const own = ready.filter(({ rivalOf }) => rivalOf === id);
    const all = rivals.filter(({ rivalOf }) => rivalOf === id);
    return {
      id,
      kind: "winner",
      title: parentId === null ? goal.title : `${goal.title}: ${title}`,
      reason: `${own.length} of ${plural(all.length, "fork")} ready to compare.`,
      url: `/goals/${goalId}/compare?unit=${id}`,
      goal_id: goalId,
      permission: "proposals.decide",
      approves: id,
      ledgers: [id, ...all.map((rival) => rival.id)].map(ledgers.unit),
      scripted: goal.scripted,
      since: own[0]?.updatedAt ?? new Date(),
    };
  });
}
