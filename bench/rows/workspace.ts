// A clean workspace on a large repository, against `git worktree add`.
import assert from "node:assert/strict";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { newId } from "@/lib/base/ids";
import { closeDatabase, openDatabase } from "@/lib/platform/db/connection";
import { createProject } from "@/lib/projects/create-project";
import type { Project } from "@/lib/projects/project";
import { workspacesSettled } from "@/lib/projects/workspaces/background";
import { acquireWorkspace, closeWorkspaces, removeWorkspaces } from "@/lib/projects/workspaces/pool";
import type { Workspace } from "@/lib/projects/workspaces/workspace";
import { createActor } from "@/lib/testing/database";
import { scratchFolder, type TestRepository } from "@/lib/testing/repository";
import { type Comparison, compare, timed } from "../comparison";
import { createLargeRepository, sourcePath } from "../large-repository";

const ROUNDS = 5;

/** What an agent might leave: twenty files edited, five added and five deleted. */
function soil(folder: string): void {
  for (let index = 0; index < 20; index += 1) {
    appendFileSync(path.join(folder, sourcePath(index * 400)), "// Edited\n");
  }
  for (let index = 1; index <= 5; index += 1) {
    writeFileSync(path.join(folder, `${sourcePath(index * 700)}.new`), "// Added\n");
    rmSync(path.join(folder, sourcePath(index * 900 + 1)));
  }
}

/** By the repository's own index, whose stamps fit no other folder, so git reads every byte. */
function assertClean(repository: TestRepository, folder: string): void {
  const status = ["--no-optional-locks", "--work-tree", folder, "status", "--porcelain", "--ignored"];
  assert.equal(repository.git(...status), "");
}

async function addWorktree(repository: TestRepository): Promise<number> {
  const folder = scratchFolder();
  const { ms } = await timed(async () => repository.git("worktree", "add", "--quiet", "--detach", folder, "main"));
  assertClean(repository, folder);
  repository.git("worktree", "remove", folder);
  return ms;
}

export async function* measure(): AsyncGenerator<Comparison> {
  const repository = createLargeRepository();
  const base = repository.git("rev-parse", "main");
  await openDatabase();
  const admin = await createActor("admin");
  const addProject = (): Promise<Project> =>
    createProject(admin, { id: newId("project"), repository: repository.path, target_branch: "main" });
  const acquire = (project: Project): Promise<Workspace> =>
    acquireWorkspace(project, { holder: newId("holder"), base, files: base, unconfined: false });
  const race = { rounds: ROUNDS, peer: () => addWorktree(repository) };

  yield await compare({
    ...race,
    name: "workspace/first",
    target: 4,
    async reins() {
      const project = await addProject();
      const { ms, result } = await timed(() => acquire(project));
      assertClean(repository, result.path);
      await removeWorkspaces(project.id);
      return ms;
    },
  });

  const project = await addProject();
  let workspace = await acquire(project);
  const replace = async (work: () => Promise<Workspace>): Promise<number> => {
    const { ms, result } = await timed(work);
    workspace = result;
    await workspacesSettled();
    assertClean(repository, workspace.path);
    return ms;
  };

  yield await compare({
    ...race,
    name: "workspace/cleaned",
    target: 4,
    reins() {
      soil(workspace.path);
      return replace(() => {
        workspace.release({ keep: false });
        return acquire(project);
      });
    },
  });

  yield await compare({
    ...race,
    name: "workspace/warm",
    target: 10,
    async reins() {
      soil(workspace.path);
      workspace.release({ keep: false });
      await workspacesSettled();
      return replace(() => acquire(project));
    },
  });

  await closeWorkspaces();
  await closeDatabase();
}
