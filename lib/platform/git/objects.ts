import { git, tryGit } from "./run-git";

export type Person = { name: string; email: string };

export type NewCommit = { tree: string; parents: string[]; message: string; author?: Person; date?: Date };

const REINS: Person = { name: "Reins", email: "reins@localhost" };

export function commitTree(
  gitDir: string,
  { tree, parents, message, author = REINS, date = new Date() }: NewCommit,
): Promise<string> {
  const stamp = `@${Math.floor(date.getTime() / 1000)} +0000`;
  const env = {
    GIT_AUTHOR_DATE: stamp,
    GIT_COMMITTER_DATE: stamp,
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_COMMITTER_NAME: REINS.name,
    GIT_COMMITTER_EMAIL: REINS.email,
  };
  return git(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], { gitDir, input: message, env });
}

/** Keeps a commit from being collected. A commit is pinned before any row names it. */
export async function pin(gitDir: string, name: string, commit: string): Promise<void> {
  await git(["update-ref", `refs/reins/${name}`, commit], { gitDir });
}

export function treeOf(gitDir: string, commit: string): Promise<string> {
  return git(["rev-parse", "--verify", "--end-of-options", `${commit}^{tree}`], { gitDir });
}

export async function isAncestor(gitDir: string, ancestor: string, commit: string): Promise<boolean> {
  const { exitCode, stderr } = await tryGit(["merge-base", "--is-ancestor", ancestor, commit], { gitDir });
  if (exitCode !== 0 && exitCode !== 1) {
    throw new Error(stderr);
  }
  return exitCode === 0;
}
