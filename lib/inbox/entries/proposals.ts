import { plural } from "@/lib/base/text";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { HELD_BY_FREEZE, undecided } from "@/lib/proposals/states";
import type { Proposal } from "@/prisma/generated/client";
import type { Entry } from "./entry";

type WaitingProposal = Pick<
  Proposal,
  "status" | "applyAt" | "waitingOn" | "reviewRunId" | "needsPerson" | "fileCount" | "approvedBy" | "pullRequest"
>;

function needOf(proposal: WaitingProposal): Pick<Entry, "kind" | "reason"> | null {
  if (proposal.status === "conflicted") {
    return { kind: "conflict", reason: "It conflicts with newer work on its branch." };
  }
  if (proposal.waitingOn === HELD_BY_FREEZE) {
    return { kind: "review", reason: HELD_BY_FREEZE };
  }
  if (proposal.waitingOn !== null) {
    return { kind: proposal.pullRequest === null ? "landing" : "pull_request", reason: proposal.waitingOn };
  }
  if (proposal.applyAt !== null) {
    return { kind: "countdown", reason: `Approved by ${proposal.approvedBy}. It lands unless someone steps in.` };
  }
  if (proposal.status === "pending" && proposal.reviewRunId === null) {
    return { kind: "review", reason: proposal.needsPerson ?? `${plural(proposal.fileCount, "file")} to review.` };
  }
  return null;
}

export async function proposalEntries(): Promise<(Entry & { unitId: string })[]> {
  const proposals = await db().proposal.findMany({
    where: { status: { in: undecided } },
    omit: { files: true, evidence: true, flags: true, excerpt: true, summary: true, runIds: true },
    include: { conflict: { select: { id: true } } },
  });
  // A rival's proposal is decided in its comparison.
  const rivals = await db().unit.findMany({
    where: { status: "in_review", rivalOf: { not: null } },
    select: { id: true },
  });
  const compared = new Set(rivals.map(({ id }) => id));
  return proposals.flatMap((proposal) => {
    const { id, title, scripted, applyAt, unitId } = proposal;
    const need = needOf(proposal);
    return need && !compared.has(unitId)
      ? {
          ...need,
          id,
          title,
          scripted,
          applyAt,
          unitId,
          url: proposal.conflict ? `/conflicts/${proposal.conflict.id}` : `/reviews/${id}`,
          goal_id: proposal.goalId,
          permission: "proposals.decide",
          // A countdown is every reviewer's, since it lands if the one who was asked is away.
          approves: need.kind === "review" ? unitId : undefined,
          ledgers: [proposal.gate === "task" ? ledgers.unit(unitId) : ledgers.goal(proposal.goalId)],
          since: proposal.createdAt,
        }
      : [];
  });
}
