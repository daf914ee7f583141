import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { dataPath } from "@/lib/platform/config";
import { commitTree } from "@/lib/platform/git/objects";
import { git } from "@/lib/platform/git/run-git";
import { library } from "./library";

export function repositoryPath(): string {
  return dataPath("sample-repository");
}

export async function createRepository(): Promise<void> {
  const cwd = repositoryPath();
  for (const [name, content] of Object.entries(library)) {
    const file = path.join(/* turbopackIgnore: true */ cwd, name);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, content);
  }
  await git(["init", "--quiet", "--template=", "--initial-branch=main"], { cwd });
  await git(["add", "--all"], { cwd });
  const tree = await git(["write-tree"], { cwd });
  const commit = await commitTree(path.join(cwd, ".git"), { tree, parents: [], message: "Add list and ordinal\n" });
  await git(["update-ref", "HEAD", commit], { cwd });
}

export function removeRepository(): Promise<void> {
  return rm(repositoryPath(), { recursive: true, force: true });
}
