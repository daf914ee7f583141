import { isReinsError } from "@/lib/base/errors";
import { loadGoal, settingsOf } from "@/lib/goals/goal";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { db, type Reader } from "@/lib/platform/db/connection";
import { treeOf } from "@/lib/platform/git/objects";
import { interruptible } from "@/lib/platform/jobs/interrupt";
import { loadProject } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import { type Draft, draftProposal, storeProposal, type Work } from "@/lib/proposals/draft-proposal";
import { gatherEvidence } from "@/lib/proposals/gather-evidence";
import { runIdsOf, undecidedProposal } from "@/lib/proposals/proposal";
import type { Commander } from "@/lib/runs/commands";
import { lineageOf } from "@/lib/runs/history";
import { storeQuestion, Unanswered } from "@/lib/runs/questions";
import { loadRun } from "@/lib/runs/single-runs";
import type { Branch, Goal, Proposal, Unit } from "@/prisma/generated/client";
import { blockUnit, finishUnchanged, offerWork } from "./finish-unit";
import { enterGate } from "./gate";
import { resumeLanding } from "./landing-queue";
import { type Turn, takeTurn } from "./turn";
import { whyPerson } from "./why-person";

type Proposing = { unitId: string; version: number };

/** Turns a unit's finished work into a proposal. Git and the checks run first, outside any transaction. */
export function propose({ unitId, version }: Proposing, stop: AbortSignal): Promise<void> {
  return interruptible(unitId, stop, async (signal) => {
    const unit = await db().unit.findUnique({ where: { id: unitId } });
    if (unit?.version !== version) {
      return;
    }
    const goal = await loadGoal(db(), unit.goalId);
    const project = await loadProject(db(), goal.projectId ?? "");
    const commander = { project, askerId: unitId, simulation: false, signal };
    const result = await draftAndCheck(commander, goal, unit).catch(expected);
    await takeTurn(goal.id, undefined, async (turn) => {
      const current = await loadUnit(turn.tx, unitId);
      if (current.version === version) {
        await receiveDraft(turn, current, result);
      }
    });
  });
}

/** A person has said whether a check may run with no sandbox, before review or in the merge queue. */
export async function onUnitAnswered({ unitId }: { unitId: string }): Promise<void> {
  await takeTurn((await loadUnit(db(), unitId)).goalId, undefined, async (turn) => {
    const { tx } = turn;
    const unit = await loadUnit(tx, unitId);
    if (unit.waitsFor !== "person" || (await tx.question.count({ where: { unitId, status: "open" } })) > 0) {
      return;
    }
    const proposal = await undecidedProposal(tx, unitId);
    if (proposal?.waitingOn) {
      await resumeLanding(turn, unit, proposal);
    } else if (unit.status === "running") {
      await offerWork(turn, unit, true);
    }
  });
}

async function draftAndCheck(commander: Commander, goal: Goal, unit: Unit): Promise<Draft | null> {
  const draft = await draftProposal(commander.project, await workOf(goal, unit));
  if (!draft) {
    return null;
  }
  const markers = draft.flags.filter(({ kind }) => kind === "conflict_markers");
  // Other work may hold markers on purpose, as a test of a merge tool does, so there a person decides.
  if (markers.length > 0 && (await db().conflict.count({ where: { unitId: unit.id, status: "reconciling" } })) > 0) {
    const output = markers.map(({ message }) => message).join("\n");
    const tree = await treeOf(storeOf(commander.project.id), draft.commit);
    const check = { kind: "markers", command: "Look for conflict markers", exit_code: 1, duration_ms: 0 } as const;
    return { ...draft, evidence: [{ ...check, commit: draft.commit, tree, output }] };
  }
  return { ...draft, evidence: await gatherEvidence(commander, settingsOf(goal, unit), draft.commit) };
}

function expected(error: unknown): Error {
  if (error instanceof Unanswered || isReinsError(error)) {
    return error;
  }
  throw error;
}

async function workOf(goal: Goal, unit: Unit): Promise<Work> {
  const run = unit.headCommit === null && unit.runId ? await loadRun(db(), unit.runId) : null;
  return {
    title: unit.parentId === null ? goal.title : unit.title,
    summary: unit.output ?? "",
    baseCommit: unit.baseCommit ?? "",
    headCommit: unit.headCommit ?? run?.headCommit ?? "",
    date: goal.createdAt,
  };
}

/** The runs whose files a unit's work holds: its own or its accepted children's, and those of the work that it reconciles. */
async function runsBehind(reader: Reader, unit: Unit): Promise<string[]> {
  const children =
    unit.kind === "team" ? await reader.unit.findMany({ where: { parentId: unit.id }, select: { id: true } }) : [];
  const accepted = await reader.proposal.findMany({
    where: { unitId: { in: children.map(({ id }) => id) }, status: "applied" },
    select: { runIds: true },
  });
  const reconciled = await reader.conflict.findMany({
    where: { unitId: unit.id },
    select: { proposal: { select: { runIds: true } } },
  });
  const own = unit.kind === "task" && unit.runId ? await lineageOf(reader, await loadRun(reader, unit.runId)) : [];
  return [
    ...new Set([
      ...[...reconciled.map(({ proposal }) => proposal), ...accepted].flatMap(runIdsOf),
      ...own.map(({ id }) => id),
    ]),
  ];
}

function branchOf(goal: Goal, unit: Unit): Branch {
  if (unit.parentId !== null) {
    return "staging";
  }
  return settingsOf(goal).target === "candidate" ? "candidate" : "target";
}

async function receiveDraft(turn: Turn, unit: Unit, result: Draft | Error | null): Promise<void> {
  const { tx, goal } = turn;
  if (result instanceof Unanswered) {
    await storeQuestion(tx, result.asking, { runId: null, goalId: goal.id, unitId: unit.id });
    await moveUnit(tx, unit, "running", { waitsFor: "person", reason: result.message });
  } else if (result instanceof Error) {
    await blockUnit(turn, unit, `The required checks could not run. ${result.message}`);
  } else if (result === null) {
    await finishUnchanged(turn, unit);
  } else {
    await enterGate(turn, unit, await submitDraft(turn, unit, result), result);
  }
}

export async function submitDraft(turn: Turn, unit: Unit, draft: Draft, runIds?: string[]): Promise<Proposal> {
  const { tx, goal } = turn;
  return storeProposal(tx, draft, {
    branch: branchOf(goal, unit),
    projectId: goal.projectId ?? "",
    goalId: goal.id,
    unitId: unit.id,
    scripted: goal.scripted,
    runIds: runIds ?? (await runsBehind(tx, unit)),
    needsPerson: await whyPerson(turn, unit, draft),
  });
}
