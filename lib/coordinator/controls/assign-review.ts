import type { Actor } from "@/lib/access/actor";
import { can, roleNeeded, roles } from "@/lib/access/roles";
import { found, ReinsError } from "@/lib/base/errors";
import { loadGoal } from "@/lib/goals/goal";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { approvalRefusal } from "@/lib/proposals/approval-refusal";
import { loadProposal, placeOf } from "@/lib/proposals/proposal";
import { undecided } from "@/lib/proposals/states";
import type { Proposal } from "@/prisma/generated/client";

/** It is the unit that is assigned, so the same person is asked about each revision. */
export function assignReview(actor: Actor, id: string, userId: string | null): Promise<Proposal> {
  return transact(async (tx) => {
    const proposal = await loadProposal(tx, id);
    if (!undecided.includes(proposal.status)) {
      throw new ReinsError("conflict", `This proposal is ${proposal.status}, so there is no review to assign.`);
    }
    const user = userId === null ? null : found(await tx.user.findUnique({ where: { id: userId } }), "user", userId);
    if (user && !can(fromJson(roles, user.roles), "proposals.decide")) {
      throw new ReinsError(
        "invalid_input",
        `user_id: ${user.name} cannot decide on proposals. ${roleNeeded("proposals.decide")}`,
      );
    }
    if (user && (await approvalRefusal(tx, await loadGoal(tx, proposal.goalId), user.id))) {
      throw new ReinsError(
        "invalid_input",
        `user_id: ${user.name} started this goal, and its project needs another approver. Choose someone else.`,
      );
    }
    await tx.unit.update({ where: { id: proposal.unitId }, data: { assigneeId: userId } });
    const data = { proposal_id: id, commit: proposal.commit, assignee: user?.name ?? null };
    append(tx, placeOf(proposal, actor), { type: "proposal.assigned", data });
    return proposal;
  });
}
