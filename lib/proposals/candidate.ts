import { db, type Reader } from "@/lib/platform/db/connection";
import { loadProject } from "@/lib/projects/project";
import type { GoalSettings } from "@/lib/projects/settings";
import { fetchTarget } from "@/lib/projects/store";
import type { Proposal } from "@/prisma/generated/client";
import { placementOf } from "./proposal";

/*
 * The candidate branch is the chain of the proposals that have a `candidateSeq`, each landed on the one before. It lives
 * in Reins's store, and nothing else records where it is, so it cannot disagree with them.
 */

export function candidateProposals(reader: Reader, projectId: string, upToSeq?: number): Promise<Proposal[]> {
  return reader.proposal.findMany({
    where: { projectId, candidateSeq: { not: null, lte: upToSeq } },
    orderBy: { candidateSeq: "asc" },
  });
}

/** Null while the candidate holds nothing. */
export async function candidateHead(
  reader: Reader,
  projectId: string,
): Promise<{ commit: string; seq: number } | null> {
  const last = await reader.proposal.findFirst({
    where: { projectId, candidateSeq: { not: null } },
    orderBy: { candidateSeq: "desc" },
    select: { placement: true, candidateSeq: true },
  });
  return last && { commit: placementOf(last).commit, seq: last.candidateSeq ?? 0 };
}

/** Where new work for `target` starts. An empty candidate is the target branch itself. */
export async function branchTip(projectId: string | null, target: GoalSettings["target"]): Promise<string | null> {
  if (projectId === null) {
    return null;
  }
  const head = target === "candidate" ? await candidateHead(db(), projectId) : null;
  return head?.commit ?? fetchTarget(await loadProject(db(), projectId));
}
