import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { loadGoal, settingsOf } from "@/lib/goals/goal";
import { heldToProject } from "@/lib/goals/looser-settings";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { commitTree } from "@/lib/platform/git/objects";
import { loadProject, type Project } from "@/lib/projects/project";
import type { GoalSettings } from "@/lib/projects/settings";
import { storeOf } from "@/lib/projects/store";
import { branchTip } from "@/lib/proposals/candidate";
import { type Draft, draftProposal } from "@/lib/proposals/draft-proposal";
import { mergeOnto } from "@/lib/proposals/landing/merge";
import { loadProposal, placementOf } from "@/lib/proposals/proposal";
import type { Proposal } from "@/prisma/generated/client";
import { enterGate } from "../gate";
import { submitDraft } from "../propose";
import { runErrand } from "./errand";

function requireRevertible(proposal: Proposal): void {
  const { status, gate, landedCommit } = proposal;
  if (status !== "applied" || gate !== "workspace") {
    throw new ReinsError(
      "conflict",
      `This is a ${gate} proposal that is ${status}. Only a goal's own landed proposal can be reverted.`,
    );
  }
  if (landedCommit === null) {
    const { on, commit } = placementOf(proposal);
    throw new ReinsError(
      "conflict",
      on === commit
        ? "The branch held this change already, so this proposal has no commit to revert."
        : "This proposal has no commit of its own, since its promotion landed as a whole. Revert the promotion instead.",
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

/**
 * The revert meets the original's gate, or the project's where that is stricter now. It goes to the original's branch,
 * since a candidate that is older than the change does not hold it.
 */
export async function revert(actor: Actor, id: string): Promise<Proposal> {
  const original = await loadProposal(db(), id);
  requireRevertible(original);
  const { projectId, scripted } = original;
  const own = settingsOf(await loadGoal(db(), original.goalId));
  const settings = { ...(await heldToProject(db(), projectId, own)).settings, target: own.target };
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
