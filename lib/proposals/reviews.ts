import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin } from "@/lib/platform/events/log";
import { maskedJson, maskSecrets } from "@/lib/platform/masking";
import type { Proposal, ProposalStatus, Verdict } from "@/prisma/generated/client";
import { placeOf, refuseWhileLanding } from "./proposal";
import type { LineComment } from "./schema";

export type NewReview = {
  author: string;
  verdict: Verdict;
  notes: string | undefined;
  comments?: LineComment[];
  by?: Origin;
  runId?: string;
};

export async function recordReview(tx: Tx, proposal: Proposal, review: NewReview): Promise<void> {
  const { author, verdict, by, runId, comments = [] } = review;
  const notes = review.notes?.trim() ? maskSecrets(review.notes) : null;
  await tx.review.create({
    data: {
      id: newId("review"),
      proposalId: proposal.id,
      userId: by?.id,
      runId,
      author,
      verdict,
      notes,
      comments: maskedJson(comments),
    },
  });
  const data = { proposal_id: proposal.id, commit: proposal.commit, author, verdict, notes };
  append(tx, placeOf(proposal, by), { type: "proposal.reviewed", data });
}

const tooLate: Record<ProposalStatus, string> = {
  checks_failed: "Its required checks failed, so it cannot be reviewed.",
  pending: "It is waiting for review.",
  approved: "It is already approved.",
  applied: "It has already landed.",
  conflicted: "It conflicts with its branch.",
  rejected: "It has been rejected.",
  superseded: "It has been sent back, and newer work replaces it.",
  reverted: "It has landed and been reverted.",
};

/** Refuses a decision on another commit than the one shown, or one that comes too late, saying who got there first. */
export async function requireDecidable(tx: Tx, proposal: Proposal, commit: string, isOpen: boolean): Promise<void> {
  if (commit !== proposal.commit) {
    throw new ReinsError(
      "conflict",
      `commit: This proposal is at ${proposal.commit}. Read it again before you decide.`,
    );
  }
  refuseWhileLanding(proposal);
  if (!isOpen) {
    const last = await tx.review.findFirst({ where: { proposalId: proposal.id }, orderBy: { id: "desc" } });
    const who = last ? ` The last verdict was "${last.verdict}", by ${last.author}.` : "";
    throw new ReinsError("conflict", `This proposal cannot be decided now. ${tooLate[proposal.status]}${who}`);
  }
}

/** A batch of line comments and its notes, as the one message that the agent reads. */
export function feedbackOf(notes: string | undefined, comments: LineComment[]): string {
  const lines = comments.map(
    ({ path, line, side, body }) => `${path}, line ${line}${side === "old" ? " before the change" : ""}: ${body}`,
  );
  return [notes?.trim() ?? "", ...lines].filter((part) => part !== "").join("\n\n");
}
