import { z } from "zod";
import { found, ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin, type Place } from "@/lib/platform/events/log";
import type { Prisma, Proposal, ProposalStatus } from "@/prisma/generated/client";
import { type ChangedFile, changedFile, type Evidence, evidence, type Placement, placement } from "./schema";
import { proposalStates, undecided } from "./states";

const changedFiles = z.array(changedFile);
const evidenceList = z.array(evidence);
const ids = z.array(z.string());

export async function loadProposal(reader: Reader, id: string): Promise<Proposal> {
  return found(await reader.proposal.findUnique({ where: { id } }), "proposal", id);
}

/** A unit has at most one. */
export function undecidedProposal(reader: Reader, unitId: string): Promise<Proposal | null> {
  return reader.proposal.findFirst({ where: { unitId, status: { in: undecided } } });
}

export function filesOf(proposal: Pick<Proposal, "files">): ChangedFile[] {
  return fromJson(changedFiles, proposal.files);
}

export function evidenceOf(proposal: Pick<Proposal, "evidence">): Evidence[] {
  return fromJson(evidenceList, proposal.evidence);
}

/** Only for a proposal that has landed, or is about to. */
export function placementOf(proposal: Pick<Proposal, "placement">): Placement {
  return fromJson(placement, proposal.placement ?? "null");
}

export function placementColumns(placed: Placement): Pick<Proposal, "placement" | "landedCommit"> {
  return { placement: JSON.stringify(placed), landedCommit: placed.commit === placed.on ? null : placed.commit };
}

export function runIdsOf(proposal: Pick<Proposal, "runIds">): string[] {
  return fromJson(ids, proposal.runIds);
}

/** True from the moment that Reins means to move the target until it knows the result. Nothing may overtake that. */
export function isLanding(proposal: Proposal): boolean {
  return proposal.status === "approved" && proposal.landedCommit !== null && proposal.waitingOn === null;
}

export function refuseWhileLanding(proposal: Proposal): void {
  if (isLanding(proposal)) {
    throw new ReinsError(
      "conflict",
      `The proposal is landing at this moment, and can no longer be stopped. It was approved by ${proposal.approvedBy}.`,
    );
  }
}

export function placeOf(proposal: Proposal, by?: Origin): Place {
  return { stream: proposal.goalId, unitId: proposal.unitId, by };
}

type Change = Prisma.ProposalUpdateManyMutationInput;

export type Move = { change?: Change; reason?: string | null; by?: Origin | undefined };

/** A move with no new status and no reason is bookkeeping, and leaves no event. */
export async function moveProposal(
  tx: Tx,
  proposal: Proposal,
  status: ProposalStatus,
  { change, reason = null, by }: Move = {},
): Promise<Proposal> {
  proposalStates.check(proposal.status, status);
  const { id, version, commit } = proposal;
  const moved = await tx.proposal.update({ where: { id, version }, data: { ...change, status, version: version + 1 } });
  if (proposal.status === "conflicted") {
    await tx.conflict.updateMany({ where: { proposalId: id, status: "open" }, data: { status: "closed" } });
  }
  if (status !== proposal.status || reason !== null) {
    append(tx, placeOf(proposal, by), { type: "proposal.status", data: { proposal_id: id, commit, status, reason } });
  }
  return moved;
}
