import { type Actor, signatureOf } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { plural } from "@/lib/base/text";
import { loadGoal, settingsOf } from "@/lib/goals/goal";
import { db } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { commitTree } from "@/lib/platform/git/objects";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { loadProject, type Project } from "@/lib/projects/project";
import { type GoalSettings, resolveSettings } from "@/lib/projects/settings";
import { storeOf } from "@/lib/projects/store";
import { openPromotion } from "@/lib/proposals/branch-operations";
import { branchTip, candidateHead, candidateProposals } from "@/lib/proposals/candidate";
import { type Draft, draftProposal } from "@/lib/proposals/draft-proposal";
import { mergeOnto } from "@/lib/proposals/landing/merge";
import { replay } from "@/lib/proposals/landing/replay";
import { loadProposal, moveProposal, placementColumns, placementOf, runIdsOf } from "@/lib/proposals/proposal";
import type { Goal, Proposal, Unit } from "@/prisma/generated/client";
import { completeUnit } from "../finish-unit";
import { approve, enterGate } from "../gate";
import { submitDraft } from "../propose";
import { playTurn, type Turn } from "../turn";
import { endGoal } from "./goal-controls";

/*
 * A promotion and a revert are goals that no agent works on. So each has a timeline, meets the same queue, checks and
 * conflicts as any other work, and shows in the inbox when it stops.
 */

type Errand = Pick<Goal, "title" | "objective" | "projectId" | "scripted"> &
  Partial<Pick<Goal, "promotesSeq" | "revertsId">> & { settings: GoalSettings; draft: Draft | null };

async function runErrand<Result>(
  tx: Tx,
  actor: Actor,
  { settings, draft, ...errand }: Errand,
  act: (turn: Turn, unit: Unit) => Promise<Result>,
): Promise<Result> {
  const identity = { id: newId("goal"), rootId: newId("unit"), ownerId: actor.id };
  const goal = await tx.goal.create({
    data: { ...identity, ...errand, status: "running", staffing: "{}", settings: JSON.stringify(settings) },
  });
  const files = { baseCommit: draft?.baseCommit, headCommit: draft?.commit, output: goal.objective };
  const unit = await tx.unit.create({
    data: {
      id: goal.rootId,
      goalId: goal.id,
      status: "running",
      kind: "team",
      key: "goal",
      depth: 0,
      title: goal.title,
      prompt: "",
      settings: "{}",
      ...files,
    },
  });
  append(tx, { stream: goal.id, by: actor }, { type: "goal.created", data: { title: goal.title } });
  return playTurn({ tx, goal, by: actor }, (turn) => act(turn, unit));
}

function requireCandidateAt(head: string | undefined, commit: string): void {
  if (head !== commit) {
    throw new ReinsError(
      "conflict",
      `commit: The candidate ${head ? `is at ${head}` : "holds nothing"}. Read it again.`,
    );
  }
}

/** Refuses unless the candidate is still at `commit`, and clears away a promotion that has stopped. */
async function claimCandidate(tx: Tx, actor: Actor, projectId: string, commit: string): Promise<void> {
  requireCandidateAt((await candidateHead(tx, projectId))?.commit, commit);
  const goal = await openPromotion(tx, projectId);
  if (goal && (await tx.unit.count({ where: { id: goal.rootId, status: "blocked" } })) === 0) {
    throw new ReinsError("conflict", `A promotion is under way, as ${goal.id}. Wait for it, or cancel it.`);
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
    throw new ReinsError("conflict", "The candidate holds nothing to promote.");
  }
  const title = `Promote ${plural(proposals.length, "proposal")} to ${project.targetBranch}`;
  const objective = proposals.map((proposal) => `- ${proposal.title}`).join("\n");
  const headCommit = placementOf(last).commit;
  requireCandidateAt(headCommit, commit);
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
        await approve(
          turn,
          unit,
          await submitDraft(turn, unit, draft, proposals.flatMap(runIdsOf)),
          signatureOf(actor),
          null,
        );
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

function requireRevertible({ status, gate, landedCommit }: Proposal): void {
  if (status !== "applied" || gate !== "workspace") {
    throw new ReinsError(
      "conflict",
      `This is a ${gate} proposal that is ${status}. Only a goal's own landed proposal can be reverted.`,
    );
  }
  if (landedCommit === null) {
    throw new ReinsError(
      "conflict",
      "This proposal has no commit of its own on its branch, so there is none to revert.",
    );
  }
}

/** The undoing of `original`, on the branch's tip if it merges there. If not, it meets its conflict in the queue. */
async function draftRevert(project: Project, original: Proposal, settings: GoalSettings): Promise<Draft | null> {
  const store = storeOf(project.id);
  const { on, commit } = placementOf(original);
  const words = { title: `Revert "${original.title}"`, summary: `This reverts commit ${commit}.`, date: new Date() };
  const tip = (await branchTip(project.id, settings.target)) ?? commit;
  const undoing = await commitTree(store, { tree: `${on}^{tree}`, parents: [commit], message: words.title });
  const merge = await mergeOnto(store, tip, { baseCommit: commit, commit: undoing });
  if (merge.kind !== "merged") {
    return merge.kind === "empty"
      ? null
      : draftProposal(project, { ...words, baseCommit: commit, headCommit: undoing });
  }
  const headCommit = await commitTree(store, { tree: merge.tree, parents: [tip], message: words.title });
  return draftProposal(project, { ...words, baseCommit: tip, headCommit });
}

/** The revert meets the gate that the original met, on the branch where the original now is. */
export async function revert(actor: Actor, id: string): Promise<Proposal> {
  const original = await loadProposal(db(), id);
  requireRevertible(original);
  const { projectId, scripted } = original;
  const target = original.branch === "candidate" ? "candidate" : "direct";
  const settings: GoalSettings = { ...settingsOf(await loadGoal(db(), original.goalId)), target };
  const draft = await draftRevert(await loadProject(db(), projectId), original, settings);
  if (!draft) {
    throw new ReinsError("conflict", "The branch no longer holds this change, so there is nothing to revert.");
  }
  return transact(async (tx) => {
    requireRevertible(await loadProposal(tx, id));
    const other = await tx.goal.findFirst({ where: { status: { in: ["running", "waiting"] }, revertsId: id } });
    if (other) {
      throw new ReinsError("conflict", `A revert of this proposal is open already, as ${other.id}.`);
    }
    const errand = {
      title: draft.title,
      objective: draft.summary,
      projectId,
      scripted,
      settings,
      draft,
      revertsId: id,
    };
    return runErrand(tx, actor, errand, async (turn, unit) => {
      await enterGate(turn, unit, await submitDraft(turn, unit, draft), draft);
      return loadProposal(tx, draft.id);
    });
  });
}
