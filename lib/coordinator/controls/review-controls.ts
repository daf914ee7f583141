import type { Actor } from "@/lib/access/actor";
import { settleDraw } from "@/lib/agents/routing";
import { ReinsError } from "@/lib/base/errors";
import { loadUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { whoActed } from "@/lib/platform/events/last-act";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { proposalRefusedJob } from "@/lib/proposals/jobs";
import { loadProposal, refuseWhileLanding } from "@/lib/proposals/proposal";
import { waitsOn } from "@/lib/proposals/pull-requests/pull-request";
import { feedbackOf, recordReview, requireDecidable } from "@/lib/proposals/reviews";
import type { DecisionInput } from "@/lib/proposals/schema";
import { HELD_BY_FREEZE, undecided } from "@/lib/proposals/states";
import { cancelIfOpen } from "@/lib/runs/finish-run";
import type { Proposal, Unit, Verdict } from "@/prisma/generated/client";
import { cancelUnit } from "../finish-unit";
import { crown } from "../forks/crown";
import { awaitPerson } from "../gate";
import { approvalBy, approve, resumeLanding } from "../landing-queue";
import { pollNow } from "../pull-requests/polling";
import { steer } from "../steering/steer";
import { type Turn, takeTurn } from "../turn";
import { requireOtherApprover } from "./other-approver";

type Decision = Omit<DecisionInput, "id">;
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
  decision: Decision,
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
  const { drawId } = await loadUnit(turn.tx, proposal.unitId);
  await settleDraw(turn.tx, drawId, verdict === "approve" ? "success" : "failure");
}

/** A person can also approve what an agent has, to end its countdown or to let it past a freeze. */
export function awaitsApproval({ status, applyAt, waitingOn }: Proposal): boolean {
  return status === "pending" || (status === "approved" && (applyAt !== null || waitingOn === HELD_BY_FREEZE));
}

export async function approveAs(
  turn: Turn,
  actor: Actor,
  proposal: Proposal,
  unit: Unit,
  decision: Decision,
): Promise<void> {
  await requireOtherApprover(turn, actor);
  await record(turn, actor, proposal, decision, "approve", awaitsApproval(proposal));
  await cancelIfOpen(turn.tx, proposal.reviewRunId, actor);
  await approve(turn, unit, proposal, approvalBy(actor));
}

/** To approve a rival is to pick it, so two forks of one piece of work can never both be on their way. */
function approval(actor: Actor, decision: DecisionInput): Act {
  return async (turn, proposal, unit) => {
    const isPick = unit.rivalOf !== null && (proposal.status === "pending" || unit.status === "cancelled");
    await approveAs(turn, actor, proposal, isPick ? await crown(turn, actor, unit, decision.notes) : unit, decision);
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
    enqueue(turn.tx, proposalRefusedJob, { proposalId: proposal.id, cause: "rejected" });
    await cancelUnit(turn, unit, `${actor.name} rejected its proposal.`);
  });
}

export function holdProposal(actor: Actor, id: string): Promise<Proposal> {
  return turnOnProposal(actor, id, async (turn, proposal, unit) => {
    refuseWhileLanding(proposal);
    if (proposal.status !== "approved" || proposal.applyAt === null) {
      const who = await whoActed(turn.tx, { stream: proposal.goalId, mentioning: id });
      throw new ReinsError("conflict", `This proposal is ${proposal.status}, and has no countdown to stop.${who}`);
    }
    await awaitPerson(turn, unit, proposal, `${actor.name} stopped its countdown.`);
  });
}

export function retryLanding(actor: Actor, id: string): Promise<Proposal> {
  return turnOnProposal(actor, id, async (turn, proposal, unit) => {
    if (proposal.status !== "approved" || proposal.waitingOn === null) {
      const who = await whoActed(turn.tx, { stream: proposal.goalId, mentioning: id });
      throw new ReinsError("conflict", `This proposal is ${proposal.status}, and no landing of it is waiting.${who}`);
    }
    if (proposal.waitingOn === HELD_BY_FREEZE) {
      throw new ReinsError("conflict", HELD_BY_FREEZE);
    }
    const pull = await turn.tx.pullRequest.findUnique({ where: { goalId: proposal.goalId } });
    const isFollowed = pull?.number && waitsOn(proposal, pull);
    await (isFollowed ? pollNow(turn.tx, proposal.goalId) : resumeLanding(turn, unit, proposal));
  });
}
