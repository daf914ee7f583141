import { db } from "@/lib/platform/db/connection";
import type { Entry } from "./entry";

export async function questionEntries(): Promise<Entry[]> {
  const questions = await db().question.findMany({ where: { status: "open" } });
  const shown = { id: true, scripted: true } as const;
  const goals = await db().goal.findMany({
    where: { id: { in: questions.flatMap(({ goalId }) => goalId ?? []) } },
    select: { ...shown, title: true },
  });
  const runs = await db().run.findMany({
    where: { id: { in: questions.flatMap(({ runId }) => runId ?? []) } },
    select: { ...shown, agentId: true },
  });
  const owners = new Map(
    [...goals, ...runs.map((run) => ({ ...run, title: `A run of ${run.agentId}` }))].map((owner) => [owner.id, owner]),
  );
  return questions.map(({ id, kind, text, goalId, unitId, askerId, createdAt }) => {
    const owner = owners.get(goalId ?? askerId);
    const url = goalId ? `/goals/${goalId}?unit=${unitId}` : `/runs/${askerId}`;
    return {
      id,
      kind,
      reason: text,
      title: owner?.title ?? "",
      scripted: owner?.scripted ?? false,
      url,
      goal_id: goalId,
      since: createdAt,
    };
  });
}
