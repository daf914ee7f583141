import { enqueue } from "@/lib/platform/jobs/enqueue";
import { candidateProposals } from "@/lib/proposals/candidate";
import { proposalRefusedJob } from "@/lib/proposals/jobs";
import { loadProposal, moveProposal, placementColumns, placementOf } from "@/lib/proposals/proposal";
import type { Placement } from "@/lib/proposals/schema";
import type { Turn } from "./turn";

const AS_A_WHOLE = "The candidate was promoted as a whole, so only what the promotion kept of this is on the target.";

/** What a revert or a promotion does to other proposals, once its own work is done. */
export async function fulfilGoal({ tx, goal }: Turn, placement: Placement | undefined): Promise<void> {
  if (goal.revertsId && placement) {
    await moveProposal(tx, await loadProposal(tx, goal.revertsId), "reverted");
    enqueue(tx, proposalRefusedJob, { proposalId: goal.revertsId, cause: "reverted" });
  }
  if (goal.promotesSeq === null || goal.projectId === null) {
    return;
  }
  // Proposals that reached the candidate after the promotion began stay there, for the next one.
  for (const proposal of await candidateProposals(tx, goal.projectId, goal.promotesSeq)) {
    const own = placement?.series.find(({ id }) => id === proposal.id);
    const moved = own
      ? placementColumns({ on: own.on, commit: own.commit, note: null, series: [] })
      : { landedCommit: null, placement: JSON.stringify({ ...placementOf(proposal), note: AS_A_WHOLE }) };
    const change = { ...moved, branch: "target", candidateSeq: null } as const;
    await moveProposal(tx, proposal, proposal.status, { change, reason: "Promoted to the target branch." });
  }
}
