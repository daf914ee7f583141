import { loadUnit, moveUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { loadProject } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import { ALREADY_THERE, type Landing, landOnTarget } from "@/lib/proposals/landing/land-on-target";
import { landingCommit } from "@/lib/proposals/landing/landing-commit";
import { mergeOnto } from "@/lib/proposals/landing/merge";
import { loadProposal, moveProposal } from "@/lib/proposals/proposal";
import type { Proposal } from "@/prisma/generated/client";
import { blockUnit, completeUnit } from "./finish-unit";
import { type Turn, takeTurn } from "./turn";

const NAMED_PATHS = 10;

export async function land({ proposalId, version }: { proposalId: string; version: number }): Promise<void> {
  const proposal = await db().proposal.findUnique({ where: { id: proposalId } });
  if (proposal?.version !== version) {
    return;
  }
  const landing =
    proposal.gate === "task"
      ? await mergeIntoStaging(proposal)
      : await landOnTarget(await loadProject(db(), proposal.projectId), proposal);
  await takeTurn(proposal.goalId, undefined, async (turn) => {
    const current = await loadProposal(turn.tx, proposalId);
    if (current.version === version) {
      await recordLanding(turn, current, landing);
    }
  });
}

/** A team's staging is a column, so it moves in the same transaction as the proposal and needs no intent. */
async function mergeIntoStaging(proposal: Proposal): Promise<Landing> {
  const { parentId } = await loadUnit(db(), proposal.unitId);
  const tip = (await loadUnit(db(), parentId ?? "")).stagingCommit ?? proposal.baseCommit;
  const merge = await mergeOnto(storeOf(proposal.projectId), tip, proposal);
  if (merge.kind !== "merged") {
    return merge.kind === "empty" ? { kind: "landed", commit: tip, note: ALREADY_THERE } : merge;
  }
  return { kind: "landed", commit: await landingCommit(proposal, tip, merge.tree), note: null };
}

async function recordLanding(turn: Turn, proposal: Proposal, landing: Landing): Promise<void> {
  const { tx } = turn;
  const unit = await loadUnit(tx, proposal.unitId);
  switch (landing.kind) {
    case "landed":
      await moveProposal(tx, proposal, "applied", {
        change: { landedCommit: landing.commit, applyAt: null },
        reason: landing.note,
      });
      if (unit.parentId) {
        await tx.unit.update({ where: { id: unit.parentId }, data: { stagingCommit: landing.commit } });
      }
      return completeUnit(turn, unit, { reason: landing.note });
    case "held":
      await moveProposal(tx, proposal, "approved", {
        change: { waitingOn: landing.cause, applyAt: null },
        reason: landing.cause,
      });
      await moveUnit(tx, unit, "in_review", { waitsFor: "person", reason: landing.cause });
      return;
    case "conflict": {
      const reason = `It conflicts with newer work in ${landing.paths.slice(0, NAMED_PATHS).join(", ")}.`;
      await moveProposal(tx, proposal, "conflicted", { change: { applyAt: null, landedCommit: null }, reason });
      return blockUnit(turn, unit, reason);
    }
    case "overtaken":
      return;
  }
}
