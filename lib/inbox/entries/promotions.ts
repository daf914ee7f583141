import { plural } from "@/lib/base/text";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { projectSettings } from "@/lib/projects/settings";
import { goalsUnseenByOthers } from "@/lib/proposals/approval-refusal";
import type { Entry } from "./entry";

/** One for each candidate branch that holds something. A promotion under way is a goal, with entries of its own. */
export async function promotionEntries(): Promise<Entry[]> {
  const promoting = await db().goal.findMany({
    where: { status: { in: ["running", "waiting"] }, promotesSeq: { not: null } },
    select: { projectId: true },
  });
  const projects = await db().project.findMany({
    where: { id: { notIn: promoting.flatMap(({ projectId }) => projectId ?? []) } },
    select: { id: true, targetBranch: true, settings: true },
  });
  const proposals = await db().proposal.findMany({
    where: { projectId: { in: projects.map(({ id }) => id) }, candidateSeq: { gte: 0 } },
    select: {
      projectId: true,
      goalId: true,
      scripted: true,
      byAgent: true,
      approvedBy: true,
      approvedAt: true,
      createdAt: true,
    },
    orderBy: [{ projectId: "asc" }, { candidateSeq: "asc" }],
  });
  const byProject = Map.groupBy(proposals, ({ projectId }) => projectId);
  const guarded = projects
    .filter(({ id, settings }) => byProject.has(id) && fromJson(projectSettings, settings).require_other_approver)
    .flatMap(({ id }) => byProject.get(id) ?? []);
  const unseen = guarded.length > 0 ? await goalsUnseenByOthers(db(), guarded) : [];
  return projects.flatMap(({ id, targetBranch }) => {
    const held = byProject.get(id) ?? [];
    const [oldest] = held;
    if (!oldest) {
      return [];
    }
    return {
      id,
      kind: "promotion",
      title: `The candidate of ${id}`,
      reason: `${plural(held.length, "proposal")} to promote to ${targetBranch}.`,
      url: `/branches?project=${id}`,
      goal_id: null,
      permission: "branches.promote",
      barredIds: unseen.flatMap(({ projectId, startedById }) => (projectId === id && startedById) || []),
      ledgers: [...new Set(held.map(({ goalId }) => ledgers.goal(goalId)))],
      scripted: held.every(({ scripted }) => scripted),
      since: oldest.approvedAt ?? oldest.createdAt,
    };
  });
}
