import { z } from "zod";
import type { EventBody } from "@/lib/base/events";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { loadGoal } from "../goal";
import { showGoalAlone, showUnits } from "../views";
import { GIST_CHARS, type TreeDecision, type TreeProposal, type TreeView, treeDecision } from "./tree-schema";

/** These can remove units or move dependencies, which changes no row of the units that stay. */
const RESHAPING: ReadonlySet<string> = new Set<EventBody["type"]>([
  "goal.edited",
  "conflict.status",
  "unit.forked",
  "winner.picked",
]);

/** For a reader who is further behind than this, the whole tree is the cheaper answer. */
const MOST_BEHIND = 2000;

const idList = z.array(z.string());

type Change = { unitIds: string[]; hasDecisions: boolean };

function gist(text: string): string {
  return text.slice(0, GIST_CHARS).toWellFormed();
}

/** Null when only the whole tree can bring a reader at `after` up to date. */
async function changeSince(goalId: string, after: number): Promise<Change | null> {
  const [seen, ...events] = await db().event.findMany({
    where: { stream: goalId, seq: { gte: after } },
    orderBy: { seq: "asc" },
    take: MOST_BEHIND + 1,
    select: { seq: true, type: true, unitId: true, createdAt: true },
  });
  if (seen?.seq !== after || events.length === MOST_BEHIND || events.some(({ type }) => RESHAPING.has(type))) {
    return null;
  }
  // A run's steps change a unit's cost but not its row, and a plan adds rows that have no event of their own.
  const written = await db().unit.findMany({
    where: { goalId, updatedAt: { gte: seen.createdAt } },
    select: { id: true },
  });
  return {
    unitIds: [...new Set([...events.flatMap(({ unitId }) => unitId ?? []), ...written.map(({ id }) => id)])],
    hasDecisions: events.some(({ type }) => type === "steering.decided"),
  };
}

async function readProposals(goalId: string, unitIds: string[] | undefined): Promise<TreeProposal[]> {
  const rows = await db().proposal.findMany({
    where: unitIds ? { unitId: { in: unitIds } } : { goalId },
    omit: { summary: true, excerpt: true, files: true, evidence: true, flags: true, placement: true },
    include: { conflict: { select: { id: true, status: true, takenBy: true } } },
  });
  return rows.map(({ id, status, branch, commit, conflict, ...row }) => ({
    ...{ id, status, branch, commit },
    unit_id: row.unitId,
    file_count: row.fileCount,
    review_run_id: row.reviewRunId,
    approved_by: row.approvedBy,
    apply_at: row.applyAt?.toISOString() ?? null,
    waiting_on: row.waitingOn,
    conflict: conflict && { id: conflict.id, status: conflict.status, taken_by: conflict.takenBy },
  }));
}

async function readDecisions(goalId: string): Promise<TreeDecision[]> {
  const signals = await db().signal.findMany({ where: { goalId }, omit: { rationale: true } });
  return signals.map(({ id, unitIds, source, decision, feedback }) => {
    const [first = null, ...others] = fromJson(idList, unitIds);
    return treeDecision.parse({
      ...{ id, source, decision },
      unit_id: others.length === 0 ? first : null,
      feedback: gist(feedback),
    });
  });
}

/** `seq` is read before all else, so what changes meanwhile is sent twice, and never missed. */
export async function readTree(id: string, after: number | undefined): Promise<TreeView> {
  const stream = await db().stream.findUnique({ where: { id } });
  const goal = await loadGoal(db(), id);
  const change = after === undefined ? null : await changeSince(id, after);
  const units = await showUnits(id, change?.unitIds);
  return {
    goal: { ...(await showGoalAlone(goal)), root_id: goal.rootId },
    seq: stream?.seq ?? 0,
    whole: change === null,
    units: units.map((unit) =>
      unit.output && unit.id !== goal.rootId ? { ...unit, output: gist(unit.output) } : unit,
    ),
    proposals: await readProposals(id, change?.unitIds),
    decisions: change === null || change.hasDecisions ? await readDecisions(id) : [],
  };
}
