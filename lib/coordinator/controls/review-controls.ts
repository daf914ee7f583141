import type { Actor } from "@/lib/access/actor";
import { signatureOf } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { loadUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { loadProposal, refuseWhileLanding } from "@/lib/proposals/proposal";
import { waitsOn } from "@/lib/proposals/pull-requests/pull-request";
import { feedbackOf, recordReview, requireDecidable } from "@/lib/proposals/reviews";
import type { DecisionInput } from "@/lib/proposals/schema";
import { undecided } from "@/lib/proposals/states";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import type { Proposal, Unit, Verdict } from "@/prisma/generated/client";
import { cancelUnit } from "../finish-unit";
import { approve, awaitPerson, resumeLanding } from "../gate";
import { pollNow } from "../pull-requests/polling";
import { steer } from "../steering/steer";
import { type Turn, takeTurn } from "../turn";

type Act = (turn: Turn, proposal: Proposal, unit: Unit) => Promise<unknown>;

async function onProposal(turn: Turn, id: string, act: Act): Promise<Proposal> {
  const proposal = await loadProposal(turn.tx, id);
  await act(turn, proposal, await loadUnit(turn.tx, proposal.unitId));
  return loadProposal(turn.tx, id);
}

async function turnOnProposal(actor: Actor, id: string, act: Act): Promise<Proposal> {
  return takeTurn((await loadProposal(db(), id)).goalId, actor, (turn) => onProposal(turn, id, act));
}

async function record(
  turn: Turn,
  actor: Actor,
  proposal: Proposal,
  decision: DecisionInput,
  verdict: Verdict,
  isOpen: boolean,
): Promise<void> {
  await requireDecidable(turn.tx, proposal, decision.commit, isOpen);
  await recordReview(turn.tx, proposal, {
    author: actor.name,
    verdict,
    notes: decision.notes,
    comments: decision.comments,
    by: actor,
  });
}

function approval(actor: Actor, decision: DecisionInput): Act {
  return async (turn, proposal, unit) => {
    const isCountingDown = proposal.status === "approved" && proposal.applyAt !== null;
    await record(turn, actor, proposal, decision, "approve", proposal.status === "pending" || isCountingDown);
    await cancelIfOpen(turn.tx, proposal.reviewRunId, actor);
    await approve(turn, unit, proposal, signatureOf(actor), null);
  };
}

export function approveProposal(actor: Actor, decision: DecisionInput): Promise<Proposal> {
  return turnOnProposal(actor, decision.id, approval(actor, decision));
}

/** All or none, so that one stale commit approves nothing. */
export function approveTogether(actor: Actor, goalId: string, decisions: DecisionInput[]): Promise<Proposal[]> {
  return takeTurn(goalId, actor, async (turn) => {
    const approved: Proposal[] = [];
    for (const decision of decisions) {
      if ((await loadProposal(turn.tx, decision.id)).goalId !== goalId) {
        throw new ReinsError("invalid_input", `proposals: "${decision.id}" belongs to another goal.`);
      }
      approved.push(await onProposal(turn, decision.id, approval(actor, decision)));
    }
    return approved;
  });
}

export function requestChanges(actor: Actor, decision: DecisionInput): Promise<Proposal> {
  return turnOnProposal(actor, decision.id, async (turn, proposal, unit) => {
    await record(
      turn,
      actor,
      proposal,
      decision,
      "request_changes",
      proposal.status === "pending" || proposal.status === "approved",
    );
    const feedback = feedbackOf(decision.notes, decision.comments);
    if (feedback === "") {
      throw new ReinsError("invalid_input", "notes: Say what should change, here or in line comments.");
    }
    const paths = decision.comments.map((comment) => comment.path);
    const signal = await steer(turn, {
      source: "human",
      severity: "request_changes",
      subjects: [unit],
      feedback,
      paths,
    });
    if (signal.decision === "proceeded") {
      throw new ReinsError("conflict", `${signal.rationale} Approve it or reject it.`);
    }
  });
}

export function rejectProposal(actor: Actor, decision: DecisionInput): Promise<Proposal> {
  return turnOnProposal(actor, decision.id, async (turn, proposal, unit) => {
    await record(turn, actor, proposal, decision, "reject", undecided.includes(proposal.status));
    await cancelUnit(turn, unit, `${actor.name} rejected its proposal.`);
  });
}

export function holdProposal(actor: Actor, id: string): Promise<Proposal> {
  return turnOnProposal(actor, id, async (turn, proposal, unit) => {
    refuseWhileLanding(proposal);
    if (proposal.status !== "approved" || proposal.applyAt === null) {
      throw new ReinsError("conflict", `This proposal is ${proposal.status}, and has no countdown to stop.`);
    }
    await awaitPerson(turn, unit, proposal, `${actor.name} stopped its countdown.`);
  });
}

export function retryLanding(actor: Actor, id: string): Promise<Proposal> {
  return turnOnProposal(actor, id, async (turn, proposal, unit) => {
    if (proposal.status !== "approved" || proposal.waitingOn === null) {
      throw new ReinsError("conflict", `This proposal is ${proposal.status}, and no landing of it is waiting.`);
    }
    const pull = await turn.tx.pullRequest.findUnique({ where: { goalId: proposal.goalId } });
    const isFollowed = pull?.number && waitsOn(proposal, pull);
    await (isFollowed ? pollNow(turn.tx, proposal.goalId) : resumeLanding(turn, unit, proposal));
  });
}
