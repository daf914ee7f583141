import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, commitId } from "@/lib/base/ids";
import { promptText } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { showCandidate } from "@/lib/proposals/branch-operations";
import { loadConflict } from "@/lib/proposals/conflicts/conflict";
import { showConflict } from "@/lib/proposals/conflicts/operations";
import { type ConflictView, conflictView, resolution } from "@/lib/proposals/conflicts/schema";
import { loadProposal } from "@/lib/proposals/proposal";
import { candidateView, proposalView } from "@/lib/proposals/schema";
import { showProposal } from "@/lib/proposals/views";
import { drop, promote } from "./controls/candidate-controls";
import { reconcile, resolve, restart } from "./controls/conflict-controls";
import { revert } from "./controls/revert";

export const branchControls = {
  promote: operation("branches.promote", {
    method: "POST",
    path: "/projects/{id}/promote",
    summary: "Promote the candidate to the target branch",
  })
    .input(closedObject({ ...byId.shape, commit: commitId }))
    .output(candidateView.extend({ goal_id: z.string().describe("The goal that carries the promotion out") }))
    .handler(async ({ input: { id, commit }, context }) => ({
      goal_id: await promote(context.actor, id, commit),
      ...(await showCandidate(id)),
    })),
};

export const landedControls = {
  revert: operation("proposals.decide", {
    method: "POST",
    path: "/proposals/{id}/revert",
    summary: "Propose to undo a landed proposal",
    successStatus: 201,
  })
    .input(byId)
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await revert(context.actor, input.id))),

  drop: operation("branches.promote", {
    method: "POST",
    path: "/proposals/{id}/drop",
    summary: "Take a proposal off the candidate branch",
  })
    .input(byId)
    .output(proposalView)
    .handler(async ({ input, context }) => {
      await drop(context.actor, input.id);
      return showProposal(await loadProposal(db(), input.id));
    }),
};

const choice = closedObject({ ...byId.shape, notes: promptText.optional() });

async function conflictAfter(id: string, act: Promise<void>): Promise<ConflictView> {
  await act;
  return showConflict(await loadConflict(db(), id));
}

export const conflictControls = {
  reconcile: operation("proposals.decide", {
    method: "POST",
    path: "/conflicts/{id}/reconcile",
    summary: "Have an agent combine both changes",
  })
    .input(choice)
    .output(conflictView)
    .handler(({ input, context }) => conflictAfter(input.id, reconcile(context.actor, input))),

  restart: operation("proposals.decide", {
    method: "POST",
    path: "/conflicts/{id}/restart",
    summary: "Reject the proposal, and do its work again from the branch",
  })
    .input(choice)
    .output(conflictView)
    .handler(({ input, context }) => conflictAfter(input.id, restart(context.actor, input))),

  resolve: operation("proposals.decide", {
    method: "POST",
    path: "/conflicts/{id}/resolve",
    summary: "Give the resolved files yourself",
  })
    .input(choice.extend({ files: z.array(resolution) }))
    .output(conflictView)
    .handler(({ input, context }) => conflictAfter(input.id, resolve(context.actor, input))),
};
