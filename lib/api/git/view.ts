import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { GitOptions } from "@/lib/platform/git/run-git";
import { objectFormatOf } from "@/lib/projects/store";

/** A store as one caller may see it: these refs, by name and commit, and what they reach. */
export type View = { store: string; head: string; refs: Map<string, string> };

export type OpenView = { gitDir: string; env: GitOptions["env"]; close(): Promise<void> };

/** Writes a git directory that has the view's refs and none of the store's, over the store's objects. */
export async function openView({ store, head, refs }: View): Promise<OpenView> {
  const gitDir = await mkdtemp(path.join(tmpdir(), "reins-view-"));
  const close = (): Promise<void> => rm(gitDir, { recursive: true, force: true });
  const format = objectFormatOf(refs.get(head) ?? "");
  const files = {
    HEAD: `ref: ${head}\n`,
    config: `[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = ${format}\n`,
    "packed-refs": [...refs].map(([name, commit]) => `${commit} ${name}\n`).join(""),
  };
  try {
    await mkdir(path.join(gitDir, "refs"));
    for (const [name, content] of Object.entries(files)) {
      await writeFile(path.join(gitDir, name), content);
    }
    if (existsSync(path.join(store, "shallow"))) {
      await copyFile(path.join(store, "shallow"), path.join(gitDir, "shallow"));
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { gitDir, env: { GIT_OBJECT_DIRECTORY: path.join(store, "objects") }, close };
}
