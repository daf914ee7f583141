import { type Actor, signatureOf } from "@/lib/access/actor";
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

/** To promote work that no other person has approved is to approve it, which the starter of its goal may not do. */
export async function promotionRefusal(reader: Reader, held: Proposal[], actor: Actor): Promise<string | null> {
  const unseen = held.filter(({ byAgent, approvedBy }) => byAgent || approvedBy === signatureOf(actor));
  const goal = await reader.goal.findFirst({
    where: { id: { in: unseen.map(({ goalId }) => goalId) }, startedById: actor.id },
    select: { title: true, startedById: true, projectId: true },
  });
  return goal && (await approvalRefusal(reader, goal, actor.id))
    ? `You started "${goal.title}", and no other person has approved it. "${goal.projectId}" needs another person to promote it.`
    : null;
}
