import { z } from "zod";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { projectRow } from "@/lib/projects/project";
import type { Proposal, Review } from "@/prisma/generated/client";
import { approvalRefusal } from "./approval-refusal";
import { evidenceOf, filesOf, placementOf, runIdsOf } from "./proposal";
import { flag, lineComment, type ProposalDetail, type ProposalView, pullRequestLink, type ReviewView } from "./schema";

const flagList = z.array(flag);
const commentList = z.array(lineComment);

export function showProposal(proposal: Proposal): ProposalView {
  const hasLanded = proposal.status === "applied" || proposal.status === "reverted";
  return {
    id: proposal.id,
    status: proposal.status,
    gate: proposal.gate,
    branch: proposal.branch,
    project_id: proposal.projectId,
    goal_id: proposal.goalId,
    unit_id: proposal.unitId,
    run_ids: runIdsOf(proposal),
    scripted: proposal.scripted,
    title: proposal.title,
    summary: proposal.summary,
    base_commit: proposal.baseCommit,
    commit: proposal.commit,
    file_count: proposal.fileCount,
    files: filesOf(proposal),
    evidence: evidenceOf(proposal),
    flags: fromJson(flagList, proposal.flags),
    needs_person: proposal.needsPerson,
    review_run_id: proposal.reviewRunId,
    approved_by: proposal.approvedBy,
    apply_at: proposal.applyAt?.toISOString() ?? null,
    waiting_on: proposal.waitingOn,
    pull_request: proposal.pullRequest === null ? null : fromJson(pullRequestLink, proposal.pullRequest),
    landed_commit: hasLanded ? proposal.landedCommit : null,
    landing_note: hasLanded ? placementOf(proposal).note : null,
    created_at: proposal.createdAt.toISOString(),
  };
}

function showReview(review: Review): ReviewView {
  const { id, author, verdict, notes } = review;
  const comments = fromJson(commentList, review.comments);
  return {
    id,
    author,
    verdict,
    notes,
    comments,
    user_id: review.userId,
    run_id: review.runId,
    created_at: review.createdAt.toISOString(),
  };
}

export async function detailProposal(proposal: Proposal, readerId: string): Promise<ProposalDetail> {
  const { targetBranch } = await projectRow(db(), proposal.projectId);
  const revisions = await db().proposal.findMany({
    where: { unitId: proposal.unitId },
    orderBy: { id: "asc" },
    select: { id: true, commit: true, status: true, reviews: { orderBy: { id: "asc" } } },
  });
  const conflict = await db().conflict.findUnique({ where: { proposalId: proposal.id }, select: { id: true } });
  const staffed = await db().unit.findFirst({
    where: { goalId: proposal.goalId, agentId: { not: null } },
    select: { id: true },
  });
  const { assigneeId, goal } = await db().unit.findUniqueOrThrow({
    where: { id: proposal.unitId },
    select: { assigneeId: true, goal: { select: { startedById: true, projectId: true } } },
  });
  const select = { id: true, name: true } as const;
  return {
    ...showProposal(proposal),
    assignee: assigneeId === null ? null : await db().user.findUnique({ where: { id: assigneeId }, select }),
    approval_refusal: await approvalRefusal(db(), goal, readerId),
    has_agent: staffed !== null,
    conflict_id: conflict?.id ?? null,
    target_branch: targetBranch,
    reviews: revisions.find(({ id }) => id === proposal.id)?.reviews.map(showReview) ?? [],
    revisions: revisions.map(({ reviews, ...revision }) => ({
      ...revision,
      reviews: reviews.map(showReview),
      reviewed_by_me: reviews.some((review) => review.userId === readerId),
    })),
  };
}
