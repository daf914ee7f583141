import { stoppedByBudget } from "@/lib/goals/units";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import type { UnitStatus } from "@/prisma/generated/client";
import type { Entry } from "./entry";

const unitKinds: Partial<Record<UnitStatus, Entry["kind"]>> = {
  paused: "paused",
  in_review: "plan",
  pending: "conflict",
};

export async function unitEntries(): Promise<Entry[]> {
  const units = await db().unit.findMany({
    where: {
      OR: [
        { status: { in: ["blocked", "paused"] }, waitsFor: "person" },
        { status: "in_review", kind: "plan" },
        { status: "pending", waitsFor: "person" },
      ],
    },
    select: {
      id: true,
      status: true,
      title: true,
      reason: true,
      goalId: true,
      updatedAt: true,
      parentId: true,
      runId: true,
      goal: { select: { scripted: true, title: true } },
    },
  });
  // A spent budget stops many tasks at once, and is one decision.
  const stopped = await stoppedByBudget(db(), units);
  const standsFor = new Map(stopped.toReversed().map((unit) => [unit.goalId, unit]));
  const folded = new Set(stopped.filter((unit) => standsFor.get(unit.goalId) !== unit));
  return units
    .filter((unit) => !folded.has(unit))
    .map(({ id, status, title, reason, goalId, parentId, updatedAt, goal }) => ({
      id,
      kind: unitKinds[status] ?? "blocked",
      title: parentId === null ? title : `${goal.title}: ${title}`,
      reason: reason ?? "",
      url: `/goals/${goalId}?unit=${id}`,
      goal_id: goalId,
      permission: "goals.write",
      ledgers: [parentId === null ? ledgers.goal(goalId) : ledgers.unit(id)],
      scripted: goal.scripted,
      since: updatedAt,
    }));
}
