import { moveProposal } from "@/lib/proposals/proposal";
import type { Offer } from "@/lib/proposals/pull-requests/prepare-offer";
import { headsOf } from "@/lib/proposals/pull-requests/pull-request";
import type { Proposal } from "@/prisma/generated/client";
import type { Turn } from "../turn";
import { pollNow } from "./polling";

/** Stores the intent to push, and hands the proposal from the queue to the job that follows its goal's pull request. */
export async function recordOffer({ tx }: Turn, proposal: Proposal, offer: Offer): Promise<void> {
  const { id, goalId } = proposal;
  const change = { evidence: JSON.stringify(offer.evidence), applyAt: null, landedCommit: null, placement: null };
  const { version } = await moveProposal(tx, proposal, "approved", { change });
  const row = await tx.pullRequest.findUnique({ where: { goalId } });
  const columns = {
    home: row?.number ? row.home : offer.home,
    heads: JSON.stringify([{ proposalId: id, placement: offer.placement }, ...(row ? headsOf(row) : [])]),
    proposalVersion: version,
  };
  await tx.pullRequest.upsert({ where: { goalId }, create: { goalId, ...columns }, update: columns });
  await pollNow(tx, goalId);
}
