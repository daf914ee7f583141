import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { exclusively } from "@/lib/platform/db/exclusively";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { chooseTarget } from "./choose-target";
import { chooseGitHub, requireGitHub } from "./github";
import { locateRepository } from "./locate-repository";
import { columnsOf, type Project } from "./project";
import type { NewProject } from "./schema";
import { fetchTarget, removeStore } from "./store";
import { requireCopySource } from "./workspaces/copy-files";

export function createProject(
  actor: Actor,
  input: NewProject,
  { sample = false }: { sample?: boolean } = {},
): Promise<Project> {
  const { id, settings = {} } = input;
  return exclusively(`project:${id}`, async () => {
    if (await db().project.findUnique({ where: { id } })) {
      throw new ReinsError("conflict", `id: There is already a project "${id}". Choose another id.`);
    }
    const location = await locateRepository(input.repository);
    const github = input.github ? chooseGitHub(location.repository, {}, input.github) : null;
    requireGitHub({ github, settings });
    const remote = { id, ...location, github };
    const project = { ...remote, targetBranch: await chooseTarget(remote, input.target_branch), settings, sample };
    requireCopySource(project);
    // A crash may have left the clone of an earlier project with this id.
    await removeStore(id);
    try {
      await fetchTarget(project);
      await transact(async (tx) => {
        await tx.project.create({ data: columnsOf(project) });
        recordChange(tx, actor, { kind: "project", id, action: "created" });
      });
    } catch (error) {
      await removeStore(id);
      throw error;
    }
    return project;
  });
}
