import type { Reader } from "@/lib/platform/db/connection";
import { loadProject } from "@/lib/projects/project";
import type { Goal } from "@/prisma/generated/client";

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
