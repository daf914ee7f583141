import { db } from "@/lib/platform/db/connection";
import { commitTree, pin } from "@/lib/platform/git/objects";
import { storeOf } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { commitMessage, type Trailer } from "../commit-message";
import { runIdsOf } from "../proposal";

/** Named for the commit, so that a later attempt never unpins one that a row or another proposal's base still names. */
export function landingRef(commit: string): string {
  return `landings/${commit}`;
}

/**
 * The pinned commit that puts `tree` on `tip`. It depends only on the approval and those two, so a landing that is
 * tried again after a crash makes the very same commit.
 */
export async function landingCommit(proposal: Proposal, tip: string, tree: string): Promise<string> {
  const proofs = await db().proof.findMany({
    where: { runId: { in: runIdsOf(proposal) } },
    orderBy: { seq: "asc" },
    select: { runId: true, hash: true },
  });
  const trailers: Trailer[] = [
    ["Reins-Goal", proposal.goalId],
    ["Reins-Proposal", proposal.id],
    ...proofs.map(({ runId }): Trailer => ["Reins-Run", runId]),
    ...proofs.map(({ hash }): Trailer => ["Reins-Proof", hash]),
    ["Approved-by", proposal.approvedBy ?? ""],
  ];
  const store = storeOf(proposal.projectId);
  const message = commitMessage(proposal.title, proposal.summary, trailers);
  const commit = await commitTree(store, {
    tree,
    parents: [tip],
    message,
    date: proposal.approvedAt ?? proposal.createdAt,
  });
  await pin(store, landingRef(commit), commit);
  return commit;
}
