import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { undecidedProposal } from "@/lib/proposals/proposal";
import { requireOtherApprover } from "../controls/other-approver";
import { approveAs, awaitsApproval } from "../controls/review-controls";
import { completeUnit } from "../finish-unit";
import { takeTurn } from "../turn";
import { crown } from "./crown";

export type Choice = { id: string; unit_id: string; commit?: string | undefined; notes?: string | undefined };

/** One transaction, so of two people who pick at once, the second finds that the first has. */
export function pickWinner(actor: Actor, { id, unit_id, commit, notes }: Choice): Promise<void> {
  return takeTurn(id, actor, async (turn) => {
    const { tx } = turn;
    const picked = await tx.unit.findFirst({ where: { id: unit_id, goalId: id } });
    if (!picked) {
      throw new ReinsError("invalid_input", `unit_id: This goal has no unit "${unit_id}".`);
    }
    await requireOtherApprover(turn, actor);
    const winner = await crown(turn, actor, picked, notes);
    const proposal = await undecidedProposal(tx, winner.id);
    if (proposal && awaitsApproval(proposal)) {
      await approveAs(turn, actor, proposal, winner, { commit: commit ?? proposal.commit, notes, comments: [] });
    } else if (!proposal && winner.status === "in_review") {
      await completeUnit(turn, winner, { reason: `${actor.name} picked it.` });
    }
  });
}
