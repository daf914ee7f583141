import { type Actor, signatureOf } from "@/lib/access/actor";
import { actorOf } from "@/lib/access/users";
import type { Reader } from "@/lib/platform/db/connection";
import { loadProject } from "@/lib/projects/project";
import type { Goal, Proposal } from "@/prisma/generated/client";

/**
 * Why this person may not approve a goal's work, whatever their roles. The project's setting is read now, so turning
 * it on also covers the goals that are under way.
 */
export async function approvalRefusal(
  reader: Reader,
  { startedById, projectId }: Pick<Goal, "startedById" | "projectId">,
  userId: string,
): Promise<string | null> {
  if (userId !== startedById || projectId === null) {
    return null;
  }
  const { settings } = await loadProject(reader, projectId);
  return settings.require_other_approver
    ? `You started this goal, and "${projectId}" needs another person to approve its work.`
    : null;
}

type Held = Pick<Proposal, "goalId" | "byAgent" | "approvedBy">;

type StartedGoal = Pick<Goal, "title" | "startedById" | "projectId">;

/** The goals that have work among `held` which no person but their starter has approved. */
export async function goalsUnseenByOthers(reader: Reader, held: Held[]): Promise<StartedGoal[]> {
  const byGoal = Map.groupBy(held, ({ goalId }) => goalId);
  const goals = await reader.goal.findMany({
    where: { id: { in: [...byGoal.keys()] } },
    select: { id: true, title: true, startedById: true, projectId: true },
  });
  const starters = await reader.user.findMany({
    where: { id: { in: [...new Set(goals.flatMap(({ startedById }) => startedById ?? []))] } },
  });
  const signatures = new Map(starters.map((user) => [user.id, signatureOf(actorOf(user, "web"))]));
  return goals.filter(({ id, startedById }) =>
    byGoal.get(id)?.some(({ byAgent, approvedBy }) => byAgent || approvedBy === signatures.get(startedById ?? "")),
  );
}

/** To promote work that no other person has approved is to approve it, which the starter of its goal may not do. */
export async function promotionRefusal(reader: Reader, held: Held[], actor: Actor): Promise<string | null> {
  const goal = (await goalsUnseenByOthers(reader, held)).find(({ startedById }) => startedById === actor.id);
  return goal && (await approvalRefusal(reader, goal, actor.id))
    ? `You started "${goal.title}", and no other person has approved it. "${goal.projectId}" needs another person to promote it.`
    : null;
}
