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

/** Moves the target branch in the person's repository, only if it is still at `from`. Throws the cause if it did not move. */
export async function deliver(project: Project, advance: Advance): Promise<void> {
  const branch = `refs/heads/${project.targetBranch}`;
  const receiver = isLocal(project) ? [`--receive-pack=${LOCAL_RECEIVER}`] : [];
  const options = ["--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
  // The lease makes the push a compare-and-swap. It never forces, since `to` descends from `from`.
  const lease = `--force-with-lease=${branch}:${advance.from}`;
  const { exitCode, stdout, stderr } = await tryGit(
    ["push", ...options, ...receiver, lease, "--", project.repository, `${advance.to}:${branch}`],
    remoteOptions(project),
  );
  if (exitCode === 0) {
    return;
  }
  const verdict = /^!\t\S+\t(.*)$/m.exec(stdout.toString())?.[1] ?? "";
  if (isLocal(project) && verdict.includes("branch is currently checked out")) {
    return advanceCheckout(project, advance);
  }
  throw new ReinsError("conflict", `The push to ${project.targetBranch} was refused. ${verdict}\n${stderr}`.trim());
}
