import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { loadProject } from "@/lib/projects/project";
import type { Turn } from "../turn";

/** The project's setting is read now, so turning it on also covers the goals that are under way. */
export async function requireOtherApprover({ tx, goal }: Turn, actor: Actor): Promise<void> {
  if (
    actor.id === goal.startedById &&
    goal.projectId &&
    (await loadProject(tx, goal.projectId)).settings.require_other_approver
  ) {
    throw new ReinsError(
      "forbidden",
      `You started this goal, and "${goal.projectId}" needs another person to approve its work.`,
    );
  }
}
