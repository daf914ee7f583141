import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { type ChangeWithSteps, withSteps } from "@/lib/undo/change";
import { describeProgress } from "@/lib/undo/describe-change";
import { awaitingPerson } from "@/lib/undo/states";
import type { Entry } from "./entry";

function reasonFor({ status, reason, preparedBy, steps }: ChangeWithSteps): string {
  if (status === "draft") {
    const resources = new Intl.ListFormat("en").format(steps.map(({ resourceId }) => resourceId));
    return reason ?? `${preparedBy} prepared a change to ${resources}. Nothing is written until you confirm it.`;
  }
  const next = status === "partial" ? describeProgress(steps) : "Reconcile it to lift the hold on its resources.";
  return reason ? `${reason} ${next}` : next;
}

export async function changeEntries(): Promise<Entry[]> {
  const where = { status: { in: awaitingPerson }, dismissedBy: null };
  const changes = await db().change.findMany({ where, include: withSteps });
  return changes.map((change) => ({
    id: change.id,
    kind: change.status === "needs_review" ? "uncertain_write" : "change",
    title: change.title,
    reason: reasonFor(change),
    url: `/undo/${change.id}`,
    goal_id: change.goalId,
    permission: "changes.decide",
    ledgers: change.runId ? [ledgers.run(change.runId)] : [],
    scripted: change.scripted,
    since: change.updatedAt,
  }));
}
