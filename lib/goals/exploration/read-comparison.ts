import { engineOf } from "@/lib/agents/definition";
import { loadRevision } from "@/lib/agents/revisions";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { readEvents } from "@/lib/platform/events/log";
import { projectRow } from "@/lib/projects/project";
import { getProof } from "@/lib/proofs/read-proofs";
import { approvalRefusal } from "@/lib/proposals/approval-refusal";
import { loadProposal } from "@/lib/proposals/proposal";
import type { ChangedFile } from "@/lib/proposals/schema";
import { showProposal } from "@/lib/proposals/views";
import type { Unit } from "@/prisma/generated/client";
import { forkNumber, holderOf } from "../forks";
import { loadGoal } from "../goal";
import { whyIrreplaceable } from "../open-work";
import { staffing, type UnitView } from "../schema";
import { unfinished } from "../states";
import { loadUnit } from "../units";
import { showUnits } from "../views";
import type { Comparison, Contender } from "./comparison-schema";
import { readClaim } from "./confidence";
import { coverageOf } from "./coverage";

type Work = Omit<Contender, "name" | "can_win"> & { files: ChangedFile[] };

/** An experiment gives up its place to the winner, so it is found through one of its forks. */
async function holderFor(unit: Unit): Promise<Unit> {
  const where = { goalId: unit.goalId, forkedFrom: unit.id };
  const fork = unit.kind === "experiment" ? await db().unit.findFirst({ where }) : null;
  return holderOf(db(), fork ?? unit);
}

/** A person may give a task any key, so only a fork's is read for a number. */
function numberOf({ key, fork_reason }: UnitView): number {
  return fork_reason === null ? 0 : forkNumber(key);
}

/** A fork that was redirected is left out, since its successor stands for it. */
async function membersOf(holder: Unit): Promise<UnitView[]> {
  const rivals = await db().unit.findMany({
    where: { rivalOf: holder.id, status: { not: "superseded" } },
    select: { id: true },
  });
  if (rivals.length === 0) {
    throw new ReinsError("not_found", "This unit has no fork to compare it with. Fork it from its start or a step.");
  }
  const units = await showUnits(holder.goalId, [holder.id, ...rivals.map(({ id }) => id)]);
  return units.filter(({ kind }) => kind !== "experiment").toSorted((a, b) => numberOf(a) - numberOf(b));
}

async function workOf(unit: UnitView): Promise<Work> {
  const runs = await db().run.findMany({
    where: { id: { in: unit.run_ids } },
    orderBy: { id: "asc" },
    omit: { input: true },
  });
  const run = runs.at(-1);
  const revision = run && (await loadRevision(db(), run.agentId, run.revision));
  const proof = run?.finishedAt ? await getProof(run.id) : null;
  const proposal = unit.proposal_id ? showProposal(await loadProposal(db(), unit.proposal_id)) : null;
  const files = proposal?.files ?? [];
  const commits = proposal ?? { base_commit: run?.baseCommit ?? null, commit: run?.headCommit ?? null };
  return {
    unit,
    summary: readClaim(unit.output ?? "").summary,
    confidence: readClaim(runs.findLast(({ output }) => output !== null)?.output ?? "").confidence,
    model: revision ? engineOf(revision.definition).model : (unit.llm?.model ?? null),
    checks: proof?.signature_valid ? proof.checks : [],
    proposal: proposal && { ...proposal, files: [] },
    files,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
    duration_ms: runs.reduce((sum, { workedMs }) => sum + workedMs, 0),
    base_commit: commits.base_commit,
    commit: commits.commit,
  };
}

/** The units whose work this one carries on, through redirects and reconciliations. */
async function predecessorsOf({ forkedFrom, forkReason }: Unit): Promise<Unit[]> {
  if (forkedFrom === null || (forkReason !== "redirect" && forkReason !== "reconcile")) {
    return [];
  }
  const origin = await loadUnit(db(), forkedFrom);
  return [origin, ...(await predecessorsOf(origin))];
}

async function latestPick(holder: Unit, members: UnitView[]): Promise<Comparison["pick"]> {
  const { goalId } = holder;
  const earlier = (await predecessorsOf(holder)).flatMap(({ id, pickedBy }) => (pickedBy === null ? [] : id));
  const picked = [...earlier, ...members.flatMap(({ id, picked_by }) => (picked_by === null ? [] : id))];
  if (picked.length === 0) {
    return null;
  }
  const row = await db().event.findFirst({
    where: { stream: goalId, type: "winner.picked", unitId: { in: picked } },
    orderBy: { seq: "desc" },
    select: { seq: true },
  });
  const [event] = row ? await readEvents(goalId, row.seq - 1, 1) : [];
  if (event?.type !== "winner.picked") {
    return null;
  }
  const unit_id = earlier.includes(event.data.unit_id) ? holder.id : event.data.unit_id;
  return { unit_id, notes: event.data.notes, by: event.actor?.name ?? "Someone", at: event.created_at };
}

/** The units that contend for one place in a goal, whichever of them is named. */
export async function readComparison(unitId: string, readerId: string): Promise<Comparison> {
  const holder = await holderFor(await loadUnit(db(), unitId));
  const goal = await loadGoal(db(), holder.goalId);
  const members = await membersOf(holder);
  const works = await Promise.all(members.map(workOf));
  const isOpen = members.some(({ rival_of, status }) => rival_of !== null && unfinished.includes(status));
  const obstacle = isOpen ? await whyIrreplaceable(db(), goal, holder) : null;
  const isReady = ({ id, kind, status }: UnitView): boolean =>
    kind === "task" && (status === "in_review" || (status === "done" && id === holder.id));
  const experiment = holder.parentId === null ? fromJson(staffing, goal.staffing).experiment : undefined;
  return {
    goal_id: goal.id,
    holder_id: holder.id,
    title: holder.parentId === null ? goal.title : (members[0] ?? holder).title,
    scripted: goal.scripted,
    strategy: experiment?.strategy ?? null,
    project_id: goal.projectId,
    target_branch: goal.projectId && (await projectRow(db(), goal.projectId)).targetBranch,
    open: isOpen,
    obstacle,
    approval_refusal: await approvalRefusal(db(), goal, readerId),
    contenders: works.map(({ files: _files, ...work }) => ({
      ...work,
      name: numberOf(work.unit) === 0 ? "Original" : `Fork ${numberOf(work.unit)}`,
      can_win: isOpen && isReady(work.unit) && (obstacle === null || work.unit.id === holder.id),
    })),
    coverage: coverageOf(works.map(({ files }) => files)),
    pick: await latestPick(holder, members),
  };
}
