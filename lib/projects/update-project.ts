import type { Actor } from "@/lib/access/actor";
import { db } from "@/lib/platform/db/connection";
import { exclusively } from "@/lib/platform/db/exclusively";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { unseal } from "@/lib/platform/secrets";
import type { Project as ProjectRow } from "@/prisma/generated/client";
import { chooseTarget } from "./choose-target";
import { chooseGitHub, type GitHub, requireGitHub } from "./github";
import { locateRepository } from "./locate-repository";
import { columnsOf, githubAddressOf, projectFrom, projectRow } from "./project";
import type { ProjectChanges } from "./schema";
import { applyChanges, projectSettings } from "./settings";
import { fetchTarget } from "./store";
import { requireCopySource } from "./workspaces/copy-files";

function githubAfter(row: ProjectRow, repository: string, changes: ProjectChanges["github"]): GitHub | null {
  const address = githubAddressOf(row);
  if (changes === null || !(changes || address)) {
    return null;
  }
  const kept = {
    api_url: address?.api_url,
    // The old name on GitHub says nothing about a repository at another address.
    repository: repository === row.repository ? address?.repository : undefined,
    token: row.githubToken && !changes?.token ? unseal(row.githubToken) : undefined,
  };
  return chooseGitHub(repository, kept, changes ?? {});
}

export function updateProject(actor: Actor, changes: ProjectChanges): Promise<void> {
  const { id } = changes;
  return exclusively(`project:${id}`, async () => {
    const row = await projectRow(db(), id);
    const given = changes.repository === undefined ? undefined : await locateRepository(changes.repository);
    // A form sends the address back as it was shown, without its credentials.
    const moved = given && (given.repository !== row.repository || given.credentials !== null) ? given : undefined;
    // Credentials that are being replaced are not unsealed: they may be the ones that no longer can be.
    const before = projectFrom({ ...row, github: null, credentials: moved ? null : row.credentials });
    const project = {
      ...before,
      ...moved,
      github: githubAfter(row, moved?.repository ?? row.repository, changes.github),
      targetBranch: changes.target_branch ?? before.targetBranch,
      settings: applyChanges(projectSettings, before.settings, changes.settings),
    };
    requireGitHub(project);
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
