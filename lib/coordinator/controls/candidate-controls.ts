import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { plural } from "@/lib/base/text";
import { loadGoal, settingsOf } from "@/lib/goals/goal";
import { db, type Reader } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { loadProject, type Project } from "@/lib/projects/project";
import { type GoalSettings, resolveSettings } from "@/lib/projects/settings";
import { promotionRefusal } from "@/lib/proposals/approval-refusal";
import { openPromotion } from "@/lib/proposals/branch-operations";
import { candidateHead, candidateProposals } from "@/lib/proposals/candidate";
import { draftProposal } from "@/lib/proposals/draft-proposal";
import { replay } from "@/lib/proposals/landing/replay";
import { loadProposal, moveProposal, placementColumns, placementOf, runIdsOf } from "@/lib/proposals/proposal";
import type { Proposal } from "@/prisma/generated/client";
import { completeUnit } from "../finish-unit";
import { approvalBy, approve } from "../landing-queue";
import { submitDraft } from "../propose";
import { playTurn } from "../turn";
import { runErrand } from "./errand";
import { endGoal } from "./goal-controls";

function requireCandidateAt(head: string | undefined, commit: string): void {
  if (head !== commit) {
    throw new ReinsError(
      "conflict",
      `commit: The candidate ${head ? `is at ${head}` : "holds nothing"}. Read it again.`,
    );
  }
}

async function whoPromoted(reader: Reader, projectId: string): Promise<string> {
  const last = await reader.goal.findFirst({
    where: { projectId, promotesSeq: { not: null } },
    orderBy: { id: "desc" },
    select: { owner: { select: { name: true } } },
  });
  return last ? ` ${last.owner.name} began the last promotion.` : "";
}

/** Refuses unless the candidate is still at `commit`, and clears away a promotion that has stopped. */
async function claimCandidate(tx: Tx, actor: Actor, projectId: string, commit: string): Promise<void> {
  requireCandidateAt((await candidateHead(tx, projectId))?.commit, commit);
  const goal = await openPromotion(tx, projectId);
  if (goal && (await tx.unit.count({ where: { id: goal.rootId, status: "blocked" } })) === 0) {
    const who = await whoPromoted(tx, projectId);
    throw new ReinsError("conflict", `A promotion is under way, as ${goal.id}.${who} Wait for it, or cancel it.`);
  }
  if (goal) {
    await playTurn({ tx, goal, by: actor }, (turn) =>
      endGoal(turn, "The candidate has been changed or promoted again."),
    );
  }
}

/** A check that the project or any of the promoted goals required is required of the promotion. */
async function promotionSettings(project: Project, proposals: Proposal[]): Promise<GoalSettings> {
  const own = resolveSettings(await loadInstanceSettings(db()), project.settings);
  const goals = await db().goal.findMany({
    where: { id: { in: proposals.map(({ goalId }) => goalId) } },
    select: { settings: true },
  });
  const all = [own, ...goals.map((goal) => settingsOf(goal))];
  const checks = {
    require_build: all.some((one) => one.require_build),
    require_tests: all.some((one) => one.require_tests),
  };
  return { ...own, ...checks, target: "direct", workspace_review_policy: "human_required" };
}

/** Returns the goal that carries the promotion out. */
export async function promote(actor: Actor, projectId: string, commit: string): Promise<string> {
  const project = await loadProject(db(), projectId);
  const proposals = await candidateProposals(db(), projectId);
  const [first, last] = [proposals[0], proposals.at(-1)];
  if (!first || !last) {
    throw new ReinsError("conflict", `The candidate holds nothing to promote.${await whoPromoted(db(), projectId)}`);
  }
  const title = `Promote ${plural(proposals.length, "proposal")} to ${project.targetBranch}`;
  const objective = proposals.map((proposal) => `- ${proposal.title}`).join("\n");
  const headCommit = placementOf(last).commit;
  requireCandidateAt(headCommit, commit);
  const refusal = await promotionRefusal(db(), proposals, actor);
  if (refusal) {
    throw new ReinsError("forbidden", refusal);
  }
  const draft = await draftProposal(project, {
    title,
    summary: objective,
    baseCommit: placementOf(first).on,
    headCommit,
    date: new Date(),
  });
  const settings = await promotionSettings(project, proposals);
  const errand = {
    title,
    objective,
    projectId,
    settings,
    draft,
    promotesSeq: last.candidateSeq,
    scripted: proposals.some(({ scripted }) => scripted),
  };
  return transact(async (tx) => {
    await claimCandidate(tx, actor, projectId, commit);
    return runErrand(tx, actor, errand, async (turn, unit) => {
      if (draft) {
        await approve(turn, unit, await submitDraft(turn, unit, draft, proposals.flatMap(runIdsOf)), approvalBy(actor));
      } else {
        await completeUnit(turn, unit, { reason: "Together its proposals change nothing." });
      }
      return turn.goal.id;
    });
  });
}

/** Takes a proposal off the candidate, and lays those after it down again without it. */
export async function drop(actor: Actor, id: string): Promise<void> {
  const { projectId } = await loadProposal(db(), id);
  const proposals = await candidateProposals(db(), projectId);
  const [dropped, ...later] = proposals.slice(proposals.findIndex((proposal) => proposal.id === id));
  if (dropped?.id !== id) {
    throw new ReinsError(
      "conflict",
      "This proposal is not on the candidate branch. Revert it instead, if it has landed.",
    );
  }
  const rebuilt = await replay(later, placementOf(dropped).on);
  if (rebuilt.kind === "conflict") {
    throw new ReinsError(
      "conflict",
      `"${rebuilt.proposal.title}" builds on the same lines. Drop that first, or revert this one.`,
    );
  }
  await transact(async (tx) => {
    await claimCandidate(tx, actor, projectId, placementOf(later.at(-1) ?? dropped).commit);
    const change = { candidateSeq: null, landedCommit: null };
    await moveProposal(tx, await loadProposal(tx, id), "reverted", {
      change,
      reason: "Dropped from the candidate branch.",
      by: actor,
    });
    for (const { id: laterId, on, commit } of rebuilt.series) {
      await tx.proposal.update({
        where: { id: laterId },
        data: placementColumns({ on, commit, note: null, series: [] }),
      });
    }
    const { revertsId } = await loadGoal(tx, dropped.goalId);
    const undone = revertsId ? await loadProposal(tx, revertsId) : null;
    if (undone?.landedCommit) {
      await moveProposal(tx, undone, "applied", {
        reason: "Its revert was dropped from the candidate branch.",
        by: actor,
      });
    }
  });
}
