import { ReinsError } from "@/lib/base/errors";
import type { Project } from "@/lib/projects/project";
import { askRepository } from "@/lib/projects/store";
import type { PullRequest } from "@/prisma/generated/client";
import { pushWithLease } from "../landing/deliver";
import { branchOf, headAt, headsOf } from "./pull-request";

/** Moves the goal's branch to its newest head, but only from a commit that Reins put there. */
export async function pushHead(project: Project, row: PullRequest, signal: AbortSignal): Promise<void> {
  const branch = branchOf(row.goalId);
  const { commit } = headsOf(row)[0].placement;
  const ref = `refs/heads/${branch}`;
  const listing = await askRepository(project, ["ls-remote", "--heads", "--", project.repository, ref], { signal });
  const [tip = ""] =
    listing
      .split("\n")
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split("\t") ?? [];
  if (tip === commit) {
    return;
  }
  if (tip !== "" && !headAt(row, tip)) {
    const wayBack = row.published ? `reset the branch to ${row.published}` : "delete the branch";
    throw new ReinsError(
      "conflict",
      `Someone has pushed to ${branch}, and Reins never overwrites their commits. Merge its pull request as it is, or ${wayBack}.`,
    );
  }
  const refusal = await pushWithLease(project, branch, { from: tip, to: commit }, signal);
  if (refusal) {
    throw new ReinsError("conflict", refusal.message);
  }
}
