import type { Actor } from "@/lib/access/actor";
import { can } from "@/lib/access/roles";
import { actorOf } from "@/lib/access/users";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { projectSettings } from "@/lib/projects/settings";
import type { InboxItem, Need } from "./schema";

type Approvers = Pick<Need, "assignee" | "barredIds">;

export function waitsFor(
  person: Pick<Actor, "id" | "roles">,
  { permission, assignee, barredIds }: Approvers & Pick<Need, "permission">,
): boolean {
  return (
    can(person.roles, permission) && !barredIds.includes(person.id) && (assignee === null || assignee.id === person.id)
  );
}

export function itemFor(person: Pick<Actor, "id" | "roles">, need: Need): InboxItem {
  const { barredIds, ...shown } = need;
  const barred_id = barredIds.includes(person.id) ? person.id : (barredIds[0] ?? null);
  return { ...shown, barred_id, mine: waitsFor(person, need) };
}

/** By unit. An assignee who cannot approve counts as none, or the review would wait in nobody's inbox. */
export async function approversOf(unitIds: string[]): Promise<Map<string, Approvers>> {
  const units = await db().unit.findMany({
    where: { id: { in: unitIds } },
    select: { id: true, assigneeId: true, goal: { select: { startedById: true, projectId: true } } },
  });
  const projects = await db().project.findMany({
    where: { id: { in: [...new Set(units.flatMap(({ goal }) => goal.projectId ?? []))] } },
  });
  const users = await db().user.findMany({
    where: { id: { in: [...new Set(units.flatMap(({ assigneeId }) => assigneeId ?? []))] }, removedAt: null },
  });
  const strict = projects.filter(({ settings }) => fromJson(projectSettings, settings).require_other_approver);
  const reviewers = users.filter((user) => can(actorOf(user, "web").roles, "proposals.decide"));
  return new Map(
    units.map(({ id, assigneeId, goal }) => {
      const barredIds =
        goal.startedById && strict.some((project) => project.id === goal.projectId) ? [goal.startedById] : [];
      const assignee = reviewers.find((user) => user.id === assigneeId && !barredIds.includes(user.id));
      return [id, { barredIds, assignee: assignee ? { id: assignee.id, name: assignee.name } : null }];
    }),
  );
}
