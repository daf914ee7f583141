import { type Actor, signatureOf } from "@/lib/access/actor";
import { moveUnit } from "@/lib/goals/units";
import type { Reader } from "@/lib/platform/db/connection";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import { moveProposal, runIdsOf } from "@/lib/proposals/proposal";
import { HELD_BY_FREEZE } from "@/lib/proposals/states";
import type { Prisma, Proposal, Unit } from "@/prisma/generated/client";
import { landJob } from "./jobs";
import type { Turn } from "./turn";

type Approval = Pick<Proposal, "approvedBy" | "byAgent" | "applyAt">;

export function approvalBy(actor: Actor): Approval {
  return { approvedBy: signatureOf(actor), byAgent: false, applyAt: null };
}

export async function approve(turn: Turn, unit: Unit, proposal: Proposal, approval: Approval): Promise<Proposal> {
  const change = { ...approval, approvedAt: new Date(), reviewRunId: null, waitingOn: null };
  const reason = approval.applyAt && "It lands when the countdown ends, unless a person steps in.";
  return queueLanding(turn, unit, await moveProposal(turn.tx, proposal, "approved", { change, reason, by: turn.by }));
}

/** Landings on one branch take their turns in one queue. */
export async function queueLanding(turn: Turn, unit: Unit, proposal: Proposal): Promise<Proposal> {
  const { tx } = turn;
  if (proposal.byAgent && (await involves(tx, proposal, { frozen: true }))) {
    return holdLanding(turn, unit, proposal, HELD_BY_FREEZE);
  }
  const queue = landingQueue(unit.parentId ?? proposal.projectId, proposal.branch);
  enqueue(
    tx,
    landJob,
    { proposalId: proposal.id, version: proposal.version },
    { queue, runAt: proposal.applyAt ?? undefined },
  );
  await moveUnit(tx, unit, "in_review", {
    reason: proposal.applyAt ? "Approved, and counting down." : "Approved, and landing.",
  });
  return proposal;
}

/** Whether any of these agents wrote or reviewed the proposal. */
export async function involves(reader: Reader, proposal: Proposal, agents: Prisma.AgentWhereInput): Promise<boolean> {
  const agentIds = (await reader.agent.findMany({ where: agents, select: { id: true } })).map(({ id }) => id);
  if (agentIds.length === 0) {
    return false;
  }
  const reviews = await reader.review.findMany({ where: { proposalId: proposal.id }, select: { runId: true } });
  const runIds = [...runIdsOf(proposal), ...reviews.flatMap(({ runId }) => runId ?? [])];
  return (await reader.run.count({ where: { id: { in: runIds }, agentId: { in: agentIds } } })) > 0;
}

/** The move voids the proposal's job, whether that is counting down, queued or under way. */
export async function holdLanding({ tx, by }: Turn, unit: Unit, proposal: Proposal, cause: string): Promise<Proposal> {
  const change = { waitingOn: cause, applyAt: null };
  await moveUnit(tx, unit, "in_review", { waitsFor: "person", reason: cause });
  return moveProposal(tx, proposal, "approved", { change, reason: cause, by });
}

export async function resumeLanding(turn: Turn, unit: Unit, proposal: Proposal): Promise<void> {
  const move = { change: { waitingOn: null }, reason: "Trying to land it again.", by: turn.by };
  await queueLanding(turn, unit, await moveProposal(turn.tx, proposal, "approved", move));
}

/** A staging branch belongs to a team's unit, and the other branches to a project. */
export function landingQueue(ownerId: string, branch: Proposal["branch"]): string {
  return `land:${ownerId}:${branch}`;
}
