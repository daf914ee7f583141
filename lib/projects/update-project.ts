import type { Actor } from "@/lib/access/actor";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { inTurn } from "@/lib/platform/turns";
import { chooseTarget } from "./choose-target";
import { locateRepository } from "./locate-repository";
import { columnsOf, projectFrom, projectRow } from "./project";
import type { ProjectChanges } from "./schema";
import { applyChanges, projectSettings } from "./settings";
import { fetchTarget } from "./store";
import { requireCopySource } from "./workspaces/copy-files";

export function updateProject(actor: Actor, changes: ProjectChanges): Promise<void> {
  const { id } = changes;
  return inTurn(`project:${id}`, async () => {
    const row = await projectRow(db(), id);
    const given = changes.repository === undefined ? undefined : await locateRepository(changes.repository);
    // A form sends the address back as it was shown, without its credentials.
    const moved = given && (given.repository !== row.repository || given.credentials !== null) ? given : undefined;
    // Credentials that are being replaced are not unsealed: they may be the ones that no longer can be.
    const before = projectFrom(moved ? { ...row, credentials: null } : row);
    const project = {
      ...before,
      ...moved,
      targetBranch: changes.target_branch ?? before.targetBranch,
      settings: applyChanges(projectSettings, before.settings, changes.settings),
    };
    requireCopySource(project);
    if (moved || project.targetBranch !== before.targetBranch) {
      await chooseTarget(project, project.targetBranch);
      await fetchTarget(project);
    }
    await transact(async (tx) => {
      await tx.project.update({ where: { id }, data: columnsOf(project) });
      recordChange(tx, actor, { kind: "project", id, action: "updated" });
    });
  });
}
