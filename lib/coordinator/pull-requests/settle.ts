import { moveUnit } from "@/lib/goals/units";
import { append } from "@/lib/platform/events/log";
import { loadProposal, placementColumns, placeOf } from "@/lib/proposals/proposal";
import type { Head } from "@/lib/proposals/pull-requests/pull-request";
import type { Pull } from "@/lib/proposals/pull-requests/replies";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import { cancelUnit, completeUnit } from "../finish-unit";
import { fulfilGoal } from "../fulfil-goal";
import { stopChildren, withdrawWork } from "../stop-unit";
import type { Turn } from "../turn";
import { openRoot } from "./waiting";

export function linkTo({ number, html_url }: Pull): string {
  return JSON.stringify({ number, url: html_url });
}

export async function stopFollowing({ tx, goal }: Turn): Promise<void> {
  await tx.pullRequest.update({ where: { goalId: goal.id }, data: { ended: true } });
}

export async function recordClose(turn: Turn, { number }: Pull): Promise<void> {
  await stopFollowing(turn);
  const root = await openRoot(turn.tx, turn.goal);
  if (root) {
    await cancelUnit(turn, root, `Pull request #${number} was closed without being merged.`);
  }
}

/** The change is on the target, so the goal ends, and whatever was under way to revise it stops. */
export async function recordMerge(turn: Turn, pull: Pull, head: Head): Promise<void> {
  const { tx, goal } = turn;
  await stopFollowing(turn);
  await applyMerged(turn, pull, head);
  const root = await openRoot(tx, goal);
  if (!root) {
    return fulfilGoal(turn, head.placement);
  }
  const reason = `Pull request #${pull.number} was merged.`;
  await stopChildren(turn, root, "superseded", reason);
  await withdrawWork(turn, root, "superseded");
  await cancelIfOpen(tx, root.runId);
  const unit = root.status === "in_review" ? root : await moveUnit(tx, root, "running", { reason });
  const { summary } = await loadProposal(tx, head.proposalId);
  await completeUnit(turn, unit, { reason: head.placement.note, output: summary, plan: null }, head.placement);
}

/**
 * The one move outside the table of statuses. A merge on GitHub is a fact to record, also for a proposal that Reins had
 * sent back or rejected by then.
 */
async function applyMerged({ tx }: Turn, pull: Pull, { proposalId, placement }: Head): Promise<void> {
  const landed = { ...placementColumns(placement), pullRequest: linkTo(pull), waitingOn: null };
  const proposal = await tx.proposal.update({
    where: { id: proposalId },
    data: { ...landed, status: "applied", version: { increment: 1 } },
  });
  await tx.conflict.updateMany({ where: { proposalId, status: "open" }, data: { status: "closed" } });
  const data = { proposal_id: proposalId, commit: proposal.commit, status: proposal.status, reason: placement.note };
  append(tx, placeOf(proposal), { type: "proposal.status", data });
}
