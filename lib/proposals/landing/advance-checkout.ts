import { existsSync } from "node:fs";
import { devNull } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { type GitResult, git, tryGit } from "@/lib/platform/git/run-git";
import type { Project } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import type { Advance } from "./deliver";

/** Editors and shell prompts take the index lock for a moment at a time. */
const LOCK_PAUSES_MS = [50, 200, 500, 1000, 2000];

/** A hook can live in a tracked folder, so running one here could run what the agent just wrote, outside the sandbox. */
const SAFE = [
  "-c",
  `core.hooksPath=${devNull}`,
  "-c",
  "core.fsync=committed,reference",
  "-c",
  "maintenance.auto=false",
];

const unfinished = {
  "rebase-merge": "A rebase",
  "rebase-apply": "A rebase",
  MERGE_HEAD: "A merge",
  CHERRY_PICK_HEAD: "A cherry-pick",
  REVERT_HEAD: "A revert",
};

function held(cause: string): ReinsError {
  return new ReinsError("conflict", cause);
}

function inFolder(cwd: string, args: string[]): Promise<GitResult> {
  return tryGit([...SAFE, ...args], { cwd, userConfig: true, signal: AbortSignal.timeout(limits.gitNetworkMs) });
}

async function read(cwd: string, args: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await inFolder(cwd, args);
  if (exitCode !== 0) {
    throw held(`Git could not use the checkout at ${cwd}. ${stderr}`);
  }
  return stdout.toString();
}

/** Moves a branch that a person has checked out, together with its files, and leaves all of their own work alone. */
export async function advanceCheckout(project: Project, { from, to, ref }: Advance): Promise<void> {
  const folder = await checkoutOf(project);
  const store = storeOf(project.id);
  const [state, deleted, changed] = await Promise.all([
    read(folder, ["rev-parse", "--absolute-git-dir", "HEAD"]),
    read(folder, ["ls-files", "-z", "--deleted"]),
    git(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", from, to], { gitDir: store }),
    read(folder, [
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
      "--",
      store,
      ref,
    ]),
  ]);
  const [gitDir = "", head] = state.split("\n");
  const underWay = Object.entries(unfinished).find(([name]) => existsSync(path.join(gitDir, name)));
  if (underWay) {
    throw held(`${underWay[1]} is under way in ${folder}. Finish or abort it, then retry.`);
  }
  if (head !== from) {
    throw held(`${project.targetBranch} moved while the proposal was landing. Retry.`);
  }
  // Git sees no change in a deleted file, and would bring it back.
  const changing = new Set(changed.split("\0"));
  const restored = deleted.split("\0").filter((file) => file !== "" && changing.has(file));
  if (restored.length > 0) {
    throw held(
      `The uncommitted deletion of ${restored.join(", ")} in ${folder} is in the way. Commit or undo it, then retry.`,
    );
  }
  await fastForward(folder, to);
}

async function checkoutOf({ repository, targetBranch }: Project): Promise<string> {
  const worktrees = (await read(repository, ["worktree", "list", "--porcelain", "-z"])).split("\0\0");
  const lines = worktrees
    .map((entry) => entry.split("\0"))
    .find((entry) => entry.includes(`branch refs/heads/${targetBranch}`));
  const folder = lines?.[0]?.replace(/^worktree /, "");
  // Git holds a branch for a work tree that has left it only during a rebase or a bisection.
  if (folder === undefined) {
    throw held(
      `A rebase or bisection of ${targetBranch} is under way in ${repository}. Finish or abort it, then retry.`,
    );
  }
  if (!existsSync(folder)) {
    throw held(`${targetBranch} is checked out at ${folder}, which is gone. Run "git worktree prune", then retry.`);
  }
  return folder;
}

async function fastForward(folder: string, commit: string): Promise<void> {
  const merge = ["merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", commit];
  let result = await inFolder(folder, merge);
  for (const pauseMs of LOCK_PAUSES_MS) {
    if (result.exitCode !== 0 && result.stderr.includes("index.lock")) {
      await sleep(pauseMs);
      result = await inFolder(folder, merge);
    }
  }
  if (result.exitCode !== 0) {
    throw held(
      `Something in ${folder} is in the way, and was left as it is. Clear it, then retry. Git said: ${result.stderr}`,
    );
  }
}
