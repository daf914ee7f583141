import { ReinsError } from "@/lib/base/errors";
import { tryGit } from "@/lib/platform/git/run-git";
import type { Project } from "@/lib/projects/project";
import { isLocal, remoteOptions } from "@/lib/projects/store";
import { advanceCheckout } from "./advance-checkout";

export type Advance = {
  from: string;
  /** A descendant of `from`. */
  to: string;
  /** The ref in Reins's store that pins `to`. */
  ref: string;
};

/**
 * Whatever the repository's own configuration says, a push must never move a branch from under a work tree, and must
 * be on disk when it is acknowledged.
 */
const LOCAL_RECEIVER =
  "git -c receive.denyCurrentBranch=refuse -c receive.autogc=false -c core.fsync=committed,reference receive-pack";

/** A compare-and-swap on a branch of the person's repository. An empty `from` means that there is none yet. Null if it moved. */
export async function pushWithLease(
  project: Project,
  branch: string,
  { from, to }: Pick<Advance, "from" | "to">,
  signal?: AbortSignal,
): Promise<{ verdict: string; message: string } | null> {
  const ref = `refs/heads/${branch}`;
  const receiver = isLocal(project) ? [`--receive-pack=${LOCAL_RECEIVER}`] : [];
  const options = ["--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
  const remote = remoteOptions(project);
  const { exitCode, stdout, stderr } = await tryGit(
    ["push", ...options, ...receiver, `--force-with-lease=${ref}:${from}`, "--", project.repository, `${to}:${ref}`],
    { ...remote, signal: AbortSignal.any([remote.signal, signal].filter((given) => given !== undefined)) },
  );
  const verdict = /^!\t\S+\t(.*)$/m.exec(stdout.toString())?.[1] ?? "";
  return exitCode === 0
    ? null
    : { verdict, message: `The push to ${branch} was refused. ${verdict}\n${stderr}`.trim() };
}

/** Moves the target branch in the person's repository, only if it is still at `from`. Throws the cause if it did not move. */
export async function deliver(project: Project, advance: Advance): Promise<void> {
  // This never forces, since `to` descends from `from`.
  const refusal = await pushWithLease(project, project.targetBranch, advance);
  if (!refusal) {
    return;
  }
  if (isLocal(project) && refusal.verdict.includes("branch is currently checked out")) {
    return advanceCheckout(project, advance);
  }
  throw new ReinsError("conflict", refusal.message);
}
