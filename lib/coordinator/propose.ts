import { isReinsError } from "@/lib/base/errors";
import { loadGoal, settingsOf } from "@/lib/goals/goal";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { db, type Reader } from "@/lib/platform/db/connection";
import { interruptible } from "@/lib/platform/jobs/interrupt";
import { loadProject } from "@/lib/projects/project";
import { type Draft, draftProposal, storeProposal, type Work } from "@/lib/proposals/draft-proposal";
import { runIdsOf } from "@/lib/proposals/proposal";
import { hasOpenQuestion, storeQuestion, Unanswered } from "@/lib/runs/questions";
import type { Goal, Unit } from "@/prisma/generated/client";
import { blockUnit, completeUnit, NO_CHANGES, offerWork } from "./finish-unit";
import { enterGate } from "./gate";
import { type Turn, takeTurn } from "./turn";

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
    const result = await draftProposal(commander, settingsOf(goal, unit), await workOf(goal, unit)).catch(expected);
    await takeTurn(goal.id, undefined, async (turn) => {
      const current = await loadUnit(turn.tx, unitId);
      if (current.version === version) {
        await receiveDraft(turn, current, result);
      }
    });
  });
}

/** A person has said whether a check may run with no sandbox. */
export async function onUnitAnswered({ unitId }: { unitId: string }): Promise<void> {
  await takeTurn((await loadUnit(db(), unitId)).goalId, undefined, async (turn) => {
    const unit = await loadUnit(turn.tx, unitId);
    const isWaiting = unit.status === "running" && unit.waitsFor === "person";
    if (isWaiting && !(await hasOpenQuestion(turn.tx, unitId)) && !(await hasOpenQuestion(turn.tx, unit.runId ?? ""))) {
      await offerWork(turn, unit, true);
    }
  });
}

function expected(error: unknown): Error {
  if (error instanceof Unanswered || isReinsError(error)) {
    return error;
  }
  throw error;
}

async function workOf(goal: Goal, unit: Unit): Promise<Work> {
  const isTeam = unit.kind === "team";
  const run = await db().run.findFirstOrThrow({
    where: isTeam ? { goalId: goal.id } : { id: unit.runId ?? "" },
    orderBy: { id: "asc" },
  });
  return {
    title: unit.parentId === null ? goal.title : unit.title,
    summary: unit.output ?? "",
    baseCommit: unit.baseCommit ?? "",
    headCommit: (isTeam ? unit.stagingCommit : run.headCommit) ?? "",
    finishedAt: run.createdAt,
  };
}

/** The runs whose files a unit's work holds. */
async function runsBehind(reader: Reader, unit: Unit): Promise<string[]> {
  if (unit.kind !== "team") {
    return unit.runId ? [unit.runId] : [];
  }
  const children = await reader.unit.findMany({ where: { parentId: unit.id }, select: { id: true } });
  const accepted = await reader.proposal.findMany({
    where: { unitId: { in: children.map(({ id }) => id) }, status: "applied" },
    select: { runIds: true },
  });
  return [...new Set(accepted.flatMap(runIdsOf))];
}

/** Why no agent may approve this work, whatever the policy. */
async function whyPerson({ tx, goal }: Turn, unit: Unit, { flags }: Draft): Promise<string | null> {
  const flag = flags.find(({ kind }) => kind === "secret" || kind === "protected_path");
  if (flag || unit.asIs) {
    return flag?.message ?? "A person asked to review the work as it is.";
  }
  const alarm =
    unit.parentId === null &&
    (await tx.signal.findFirst({ where: { goalId: goal.id, source: "agent", severity: "blocking" } }));
  return alarm ? "An agent raised a blocking signal during this goal." : null;
}

async function receiveDraft(turn: Turn, unit: Unit, result: Draft | Error | null): Promise<void> {
  const { tx, goal } = turn;
  if (result instanceof Unanswered) {
    await storeQuestion(tx, result.asking, { runId: null, goalId: goal.id, unitId: unit.id });
    await moveUnit(tx, unit, "running", { waitsFor: "person", reason: result.message });
  } else if (result instanceof Error) {
    await blockUnit(turn, unit, `The required checks could not run. ${result.message}`);
  } else if (result === null) {
    await completeUnit(turn, unit, { reason: NO_CHANGES });
  } else {
    const proposal = await storeProposal(tx, result, {
      gate: unit.parentId === null ? "workspace" : "task",
      projectId: goal.projectId ?? "",
      goalId: goal.id,
      unitId: unit.id,
      scripted: goal.scripted,
      runIds: await runsBehind(tx, unit),
      needsPerson: await whyPerson(turn, unit, result),
    });
    await enterGate(turn, unit, proposal, result);
  }
}
