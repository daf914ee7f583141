import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterEach } from "vitest";
import { newId } from "@/lib/base/ids";
import { createProject } from "@/lib/projects/create-project";
import type { Project } from "@/lib/projects/project";
import type { ProjectSettings } from "@/lib/projects/settings";
import { fetchTarget, storeOf } from "@/lib/projects/store";
import { acquireWorkspace, closeWorkspaces, reclaimWorkspaces } from "@/lib/projects/workspaces/pool";
import type { Workspace, WorkspaceRequest } from "@/lib/projects/workspaces/workspace";
import { createActor, withDatabase } from "./database";
import { openRepository, type TestRepository } from "./repository";

export type TestWorkspace = Workspace & {
  base: string;
  /** Runs a script there, as an agent would. */
  sh(script: string): string;
  read(name: string): string;
  /** Takes a checkpoint, and lists how it differs from the base, as in `M a.txt`. */
  changes(): Promise<string[]>;
};

export type TestProject = {
  project: Project;
  store: TestRepository;
  lend(request?: Partial<WorkspaceRequest>): Promise<TestWorkspace>;
};

/** Gives the test file a database, and a pool whose background work ends with each test. */
export function withWorkspaces(): void {
  withDatabase();
  afterEach(closeWorkspaces);
}

export async function restartPool(): Promise<void> {
  await closeWorkspaces();
  await reclaimWorkspaces();
}

export async function addProject(repository: TestRepository, settings: ProjectSettings = {}): Promise<TestProject> {
  const input = { id: newId("project"), repository: repository.path, settings };
  const project = await createProject(await createActor("admin"), input);
  const store = openRepository(storeOf(project.id));
  const lend: TestProject["lend"] = async (request = {}) => {
    const base = request.base ?? (await fetchTarget(project));
    const usual = { holder: newId("holder"), base, files: base, unconfined: true };
    const workspace = await acquireWorkspace(project, { ...usual, ...request });
    const env = { PATH: process.env.PATH, HOME: workspace.confinement.home };
    return {
      ...workspace,
      base,
      sh: (script) =>
        execFileSync("sh", ["-ec", script], { cwd: workspace.path, env, encoding: "utf8", stdio: "pipe" }).trimEnd(),
      read: (name) => readFileSync(path.join(workspace.path, name), "utf8"),
      async changes() {
        const listing = store.git("diff-tree", "-r", "--name-status", base, await workspace.checkpoint("run"));
        return listing.replaceAll("\t", " ").split("\n").filter(Boolean);
      },
    };
  };
  return { project, store, lend };
}
