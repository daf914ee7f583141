import { loadUnit } from "@/lib/goals/units";
import { candidateHead } from "@/lib/proposals/candidate";
import { storeConflict } from "@/lib/proposals/conflicts/conflict";
import type { Landing } from "@/lib/proposals/landing/land-on-target";
import { listPaths, type Ready } from "@/lib/proposals/landing/prepare-landing";
import { moveProposal, placementColumns } from "@/lib/proposals/proposal";
import type { Proposal, Unit } from "@/prisma/generated/client";
import { blockUnit, completeUnit } from "./finish-unit";
import { reportFailedChecks } from "./gate";
import { holdLanding } from "./landing-queue";
import type { Turn } from "./turn";

const FAILS_TOGETHER =
  "The branch has moved, and the checks fail on this change merged with it. Further work starts from that merge.";

const NOT_LANDING = { applyAt: null, landedCommit: null, placement: null };

export async function recordLanding(turn: Turn, unit: Unit, proposal: Proposal, landing: Landing): Promise<void> {
  const { tx } = turn;
  switch (landing.kind) {
    case "ready":
      return recordReceipt(turn, unit, proposal, landing);
    case "held":
      await holdLanding(turn, unit, proposal, landing.cause);
      return;
    case "conflict": {
      const reason = `It conflicts with newer work in ${listPaths(landing.conflict.entries.map(({ path }) => path)) || "moved folders"}.`;
      await moveProposal(tx, proposal, "conflicted", { change: NOT_LANDING, reason });
      const isErrand = turn.goal.promotesSeq !== null || turn.goal.revertsId !== null;
      await storeConflict(tx, proposal, landing.conflict, unit.runId !== null || !isErrand);
      return blockUnit(turn, unit, reason);
    }
    case "checks_failed": {
      const { placement, evidence } = landing;
      const change = { ...NOT_LANDING, evidence: JSON.stringify(evidence) };
      await moveProposal(tx, proposal, "checks_failed", {
        change,
        reason: "The checks fail on its merge with the branch.",
      });
      await tx.unit.update({
        where: { id: unit.id },
        data: { baseCommit: placement.on, headCommit: placement.commit },
      });
      return reportFailedChecks(
        turn,
        await loadUnit(tx, unit.id),
        evidence,
        placement.on === proposal.baseCommit ? "" : FAILS_TOGETHER,
      );
    }
    case "overtaken":
      return;
  }
}

async function recordReceipt(
  turn: Turn,
  unit: Unit,
  proposal: Proposal,
  { placement, evidence }: Ready,
): Promise<void> {
  const { tx } = turn;
  const candidateSeq =
    proposal.branch === "candidate" ? ((await candidateHead(tx, proposal.projectId))?.seq ?? 0) + 1 : null;
  const change = {
    ...placementColumns(placement),
    evidence: JSON.stringify(evidence),
    candidateSeq,
    applyAt: null,
    waitingOn: null,
  };
  await moveProposal(tx, proposal, "applied", { change, reason: placement.note });
  if (unit.parentId) {
    await tx.unit.update({ where: { id: unit.parentId }, data: { headCommit: placement.commit } });
  }
  await completeUnit(turn, unit, { reason: placement.note }, placement);
}
