import { unfinished } from "@/lib/goals/states";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import type { Reader } from "@/lib/platform/db/connection";
import { loadProposal, moveProposal } from "@/lib/proposals/proposal";
import { headsOf, waitsOn } from "@/lib/proposals/pull-requests/pull-request";
import type { Goal, Proposal, PullRequest, Unit } from "@/prisma/generated/client";
import type { Turn } from "../turn";

export function loadPullRequest(reader: Reader, goalId: string): Promise<PullRequest> {
  return reader.pullRequest.findUniqueOrThrow({ where: { goalId } });
}

/** The unit whose work the pull request is for, until that has ended. Forks can keep the goal open for longer. */
export function openRoot(reader: Reader, { rootId }: Goal): Promise<Unit | null> {
  return reader.unit.findFirst({ where: { id: rootId, status: { in: unfinished } } });
}

/** Null while the work is being revised, reviewed or queued again. */
export async function waitingProposal(reader: Reader, row: PullRequest): Promise<Proposal | null> {
  const proposal = await loadProposal(reader, headsOf(row)[0].proposalId);
  return waitsOn(proposal, row) ? proposal : null;
}

/** Says what the proposal is waiting for, if that has changed. With no `trouble`, that is the merge. */
export async function showWait({ tx, goal }: Turn, trouble: string | null): Promise<void> {
  const row = await loadPullRequest(tx, goal.id);
  const proposal = await waitingProposal(tx, row);
  const isPublished = row.published === headsOf(row)[0].placement.commit;
  const reason = trouble ?? (isPublished ? `Pull request #${row.number} is open, and waits to be merged.` : null);
  if (!proposal || reason === null || reason === proposal.waitingOn) {
    return;
  }
  const { version } = await moveProposal(tx, proposal, "approved", { change: { waitingOn: reason }, reason });
  await tx.pullRequest.update({ where: { goalId: goal.id }, data: { proposalVersion: version } });
  await moveUnit(tx, await loadUnit(tx, proposal.unitId), "in_review", { waitsFor: "person", reason });
}
