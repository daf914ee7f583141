import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { db, type Reader } from "@/lib/platform/db/connection";
import { projectRow } from "@/lib/projects/project";
import type { Goal, Proposal } from "@/prisma/generated/client";
import { promotionRefusal } from "./approval-refusal";
import { candidateProposals } from "./candidate";
import { placementOf } from "./proposal";
import { type CandidateView, candidateView, type QueueEntry, queueEntry } from "./schema";
import { showProposal } from "./views";

export function openPromotion(reader: Reader, projectId: string): Promise<Goal | null> {
  return reader.goal.findFirst({
    where: { status: { in: ["running", "waiting"] }, projectId, promotesSeq: { not: null } },
  });
}

export async function showCandidate(projectId: string, reader?: Actor): Promise<CandidateView> {
  const { targetBranch } = await projectRow(db(), projectId);
  const proposals = await candidateProposals(db(), projectId);
  const goal = await openPromotion(db(), projectId);
  const promotion = goal && (await db().proposal.findFirst({ where: { goalId: goal.id }, orderBy: { id: "desc" } }));
  const placements = proposals.map(placementOf);
  return {
    commit: placements.at(-1)?.commit ?? null,
    base_commit: placements[0]?.on ?? null,
    target_branch: targetBranch,
    proposals: proposals.map(showProposal),
    promotion: promotion && showProposal(promotion),
    promotion_refusal: reader ? await promotionRefusal(db(), proposals, reader) : null,
  };
}

/** The order is the job queue's own. A proposal with no job is waiting, and holds nobody up. */
async function showQueue(projectId: string): Promise<QueueEntry[]> {
  const approved = await db().proposal.findMany({
    where: { status: "approved", projectId },
    orderBy: { approvedAt: "asc" },
  });
  const jobs = await db().job.findMany({
    where: { queue: { startsWith: "land:" } },
    orderBy: [{ runAt: "asc" }, { id: "asc" }],
  });
  const jobOf = ({ id }: Proposal): number => jobs.findLastIndex((job) => job.payload.includes(id));
  const busy = new Set<string | null | undefined>();
  const stateOf = (proposal: Proposal): QueueEntry["state"] => {
    const queue = jobs[jobOf(proposal)]?.queue;
    if (proposal.waitingOn !== null || (proposal.applyAt ?? 0) > new Date()) {
      return proposal.waitingOn === null ? "countdown" : "waiting";
    }
    const state = busy.has(queue) ? "queued" : "landing";
    busy.add(queue);
    return state;
  };
  const turnOf = (proposal: Proposal): number => (proposal.waitingOn === null ? jobOf(proposal) : jobs.length);
  return approved
    .sort((a, b) => turnOf(a) - turnOf(b))
    .map((proposal) => ({ state: stateOf(proposal), proposal: showProposal(proposal) }));
}

export const branchOperations = {
  candidate: operation("read", {
    method: "GET",
    path: "/projects/{id}/candidate",
    summary: "Read what the candidate branch holds",
  })
    .input(byId)
    .output(candidateView)
    .handler(({ input, context }) => showCandidate(input.id, context.actor)),

  queue: operation("read", {
    method: "GET",
    path: "/projects/{id}/queue",
    summary: "List approved proposals in the order in which they will land",
  })
    .input(byId)
    .output(z.object({ items: z.array(queueEntry) }))
    .handler(async ({ input }) => ({ items: await showQueue((await projectRow(db(), input.id)).id) })),
};
