import { isReinsError } from "@/lib/base/errors";
import { loadGoal, settingsOf } from "@/lib/goals/goal";
import { loadUnit } from "@/lib/goals/units";
import { db, type Reader } from "@/lib/platform/db/connection";
import { interruptible } from "@/lib/platform/jobs/interrupt";
import { loadProject } from "@/lib/projects/project";
import { fetchTarget } from "@/lib/projects/store";
import { warmPool } from "@/lib/projects/workspaces/pool";
import { candidateHead, candidateProposals } from "@/lib/proposals/candidate";
import { type Landing, landOnTarget } from "@/lib/proposals/landing/land-on-target";
import { type Order, prepareLanding } from "@/lib/proposals/landing/prepare-landing";
import { loadProposal } from "@/lib/proposals/proposal";
import { goesByPullRequest, type Offer, prepareOffer } from "@/lib/proposals/pull-requests/prepare-offer";
import { storeQuestion, Unanswered } from "@/lib/runs/questions";
import type { Proposal } from "@/prisma/generated/client";
import { queueLanding } from "./landing-queue";
import { recordOffer } from "./pull-requests/record-offer";
import { recordLanding } from "./record-landing";
import { takeTurn } from "./turn";

/** Takes an approved proposal's turn in its branch's queue: merge, check the merge, move the branch. */
export async function land(
  { proposalId, version }: { proposalId: string; version: number },
  stop: AbortSignal,
): Promise<void> {
  const proposal = await db().proposal.findUnique({ where: { id: proposalId } });
  if (proposal?.version !== version) {
    return;
  }
  await interruptible(proposalId, stop, async (signal) => {
    const order = await orderFor(proposal, signal);
    const head = await storedHead(db(), proposal);
    const landing = await attempt(order, head).catch(expected);
    await takeTurn(proposal.goalId, undefined, async (turn) => {
      const { tx, goal } = turn;
      const current = await loadProposal(tx, proposalId);
      const unit = await loadUnit(tx, current.unitId);
      if (current.version !== version) {
        return;
      }
      if ((await storedHead(tx, current)) !== head) {
        await queueLanding(turn, unit, current);
      } else if (landing instanceof Unanswered) {
        await storeQuestion(tx, landing.asking, { runId: null, goalId: goal.id, unitId: unit.id });
        await recordLanding(turn, unit, current, { kind: "held", cause: landing.message });
      } else if (landing.kind === "offer") {
        await recordOffer(turn, current, landing);
      } else {
        await recordLanding(turn, unit, current, landing);
      }
    });
    if (
      proposal.branch === "target" &&
      (await db().proposal.count({ where: { status: "approved", projectId: proposal.projectId } })) === 0
    ) {
      warmPool(order.commander.project);
    }
  });
}

async function orderFor(proposal: Proposal, signal: AbortSignal): Promise<Order> {
  const goal = await loadGoal(db(), proposal.goalId);
  const unit = await loadUnit(db(), proposal.unitId);
  const project = await loadProject(db(), proposal.projectId);
  // Once a person or an agent has had a hand in a promotion, it is no longer just the candidate's commits.
  const isPlainPromotion =
    goal.promotesSeq !== null && (await db().proposal.count({ where: { goalId: goal.id } })) === 1;
  return {
    proposal,
    series: isPlainPromotion ? await candidateProposals(db(), project.id, goal.promotesSeq ?? 0) : [],
    commander: { project, askerId: unit.id, simulation: false, signal },
    settings: settingsOf(goal, unit),
  };
}

/** Staging and candidate are rows, so they move in the proposal's own transaction and need no intent. */
async function storedHead(reader: Reader, { branch, unitId, projectId }: Proposal): Promise<string | null> {
  if (branch === "staging") {
    return (await loadUnit(reader, (await loadUnit(reader, unitId)).parentId ?? "")).headCommit;
  }
  return branch === "candidate" ? ((await candidateHead(reader, projectId))?.commit ?? null) : null;
}

async function attempt(order: Order, head: string | null): Promise<Landing | Offer> {
  const { proposal, commander } = order;
  if (proposal.branch === "target") {
    return (await goesByPullRequest(order)) ? prepareOffer(order) : landOnTarget(order);
  }
  return prepareLanding(order, head ?? (await fetchTarget(commander.project, commander.signal)));
}

function expected(error: unknown): Landing | Unanswered {
  if (error instanceof Unanswered) {
    return error;
  }
  if (isReinsError(error)) {
    return { kind: "held", cause: error.message };
  }
  throw error;
}
