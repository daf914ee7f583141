import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { permissionToDecide } from "@/lib/runs/question-schema";
import { aboutOf, askAboutWrite } from "@/lib/runs/questions";
import type { Question } from "@/prisma/generated/client";
import type { Entry } from "./entry";

type Asked = Pick<Question, "id" | "kind" | "text" | "askerId" | "runId" | "goalId" | "createdAt"> &
  Pick<Entry, "url" | "permission">;

/** A write stays here until it is settled, even if its run has ended and nothing waits on it. */
async function openNeeds(): Promise<Asked[]> {
  const open = await db().question.findMany({ where: { status: "open" }, orderBy: { id: "desc" } });
  // One finding answers every run that waits on a write, so only the first to ask is listed.
  const questions = [...new Map(open.map((one) => [one.kind === "uncertain_write" ? one.key : one.id, one])).values()];
  const asked = new Set(questions.map(({ key }) => key));
  const writes = await db().toolWrite.findMany({
    where: { status: "unknown" },
    include: { run: { select: { goalId: true } } },
  });
  return [
    ...questions.map((question): Asked => {
      const { goalId, unitId, askerId } = question;
      const permission = question.kind === "question" ? "questions.answer" : permissionToDecide(aboutOf(question));
      return { ...question, permission, url: goalId ? `/goals/${goalId}?unit=${unitId}` : `/runs/${askerId}` };
    }),
    ...writes
      .filter(({ id }) => !asked.has(id))
      .map(
        (write): Asked => ({
          ...write,
          ...write.run,
          ...askAboutWrite(write.runId, write),
          permission: "changes.decide",
          url: `/runs/${write.runId}`,
        }),
      ),
  ];
}

export async function questionEntries(): Promise<Entry[]> {
  const needs = await openNeeds();
  const shown = { id: true, scripted: true } as const;
  const goals = await db().goal.findMany({
    where: { id: { in: needs.flatMap(({ goalId }) => goalId ?? []) } },
    select: { ...shown, title: true },
  });
  const runs = await db().run.findMany({
    where: { id: { in: needs.flatMap(({ runId }) => runId ?? []) } },
    select: { ...shown, agentId: true },
  });
  const owners = new Map(
    [...goals, ...runs.map((run) => ({ ...run, title: `A run of ${run.agentId}` }))].map((owner) => [owner.id, owner]),
  );
  return needs.map(({ id, kind, text, url, permission, goalId, askerId, createdAt }) => {
    const owner = owners.get(goalId ?? askerId);
    return {
      id,
      kind,
      reason: text,
      title: owner?.title ?? "",
      scripted: owner?.scripted ?? false,
      url,
      goal_id: goalId,
      permission,
      ledgers: [goalId ? ledgers.goal(goalId) : ledgers.run(askerId)],
      since: createdAt,
    };
  });
}
