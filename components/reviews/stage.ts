import type { ProposalDetail, ProposalView } from "@/lib/proposals/schema";
import { HELD_BY_FREEZE } from "@/lib/proposals/states";

/** A status, with `pending` and `approved` told apart by what each is waiting for. */
export type Stage =
  | Exclude<ProposalView["status"], "pending" | "approved">
  | "needs_review"
  | "agent_review"
  | "countdown"
  | "landing"
  | "held"
  | "frozen";

export type Verdict = "reject" | "requestChanges" | "approve";

export function stageOf(proposal: Pick<ProposalView, "status" | "review_run_id" | "apply_at" | "waiting_on">): Stage {
  switch (proposal.status) {
    case "pending":
      return proposal.review_run_id === null ? "needs_review" : "agent_review";
    case "approved":
      if (proposal.waiting_on !== null) {
        return proposal.waiting_on === HELD_BY_FREEZE ? "frozen" : "held";
      }
      return proposal.apply_at === null ? "landing" : "countdown";
    default:
      return proposal.status;
  }
}

/** What a person can still say. The server checks again. */
export const openVerdicts: Record<Stage, Verdict[]> = {
  needs_review: ["reject", "requestChanges", "approve"],
  agent_review: ["reject", "requestChanges", "approve"],
  countdown: ["reject", "requestChanges", "approve"],
  held: ["reject", "requestChanges"],
  frozen: ["reject", "requestChanges", "approve"],
  conflicted: ["reject"],
  landing: [],
  checks_failed: [],
  applied: [],
  rejected: [],
  superseded: [],
  reverted: [],
};

export function verdictsOn(proposal: ProposalDetail): Verdict[] {
  return openVerdicts[stageOf(proposal)].filter((verdict) => verdict !== "requestChanges" || proposal.has_agent);
}

export function isDropped({ status, branch, landed_commit }: ProposalView): boolean {
  return status === "reverted" && branch === "candidate" && landed_commit === null;
}

export function targetOf({ branch, target_branch }: Pick<ProposalDetail, "branch" | "target_branch">): string {
  return { staging: "the goal's staging branch", candidate: "the candidate branch", target: target_branch }[branch];
}
