import type { Actor } from "@/lib/access/actor";
import { requireAgents } from "@/lib/agents/revisions";
import { refuseFrozen } from "@/lib/agents/routing";
import { ReinsError } from "@/lib/base/errors";
import { resultOf } from "@/lib/goals/exploration/confidence";
import { budgetColumns, budgetOf, loadGoal, settingsOf } from "@/lib/goals/goal";
import { refuseLooser } from "@/lib/goals/looser-settings";
import { unfinished } from "@/lib/goals/states";
import { budgetFault } from "@/lib/goals/task-graph";
import type { Budget, Task } from "@/lib/goals/tasks";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { storedPlan } from "@/lib/goals/views";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { whoActed } from "@/lib/platform/events/last-act";
import { append } from "@/lib/platform/events/log";
import { branchTip } from "@/lib/proposals/candidate";
import { undecidedProposal } from "@/lib/proposals/proposal";
import { loadRun } from "@/lib/runs/single-runs";
import { setPaused } from "@/lib/runs/suspend-run";
import type { Unit, UnitStatus } from "@/prisma/generated/client";
import { cancelUnit, offerWork } from "../finish-unit";
import { acceptPlan, checkPlan } from "../plans";
import { heed } from "../run-changed";
import { steer } from "../steering/steer";
import { isUnderWay, type Turn, takeTurn } from "../turn";
import { applyBudgets } from "./goal-controls";

async function tooLate({ tx, goal }: Turn, unit: Unit, cause: string): Promise<ReinsError> {
  return new ReinsError("conflict", cause + (await whoActed(tx, { stream: goal.id, unitId: unit.id })));
}

/** Acts on a unit of a goal that is under way, if the unit is in one of `statuses`. */
async function turnOnUnit(
  actor: Actor,
  id: string,
  statuses: UnitStatus[],
  act: (turn: Turn, unit: Unit) => Promise<unknown>,
): Promise<void> {
  await takeTurn((await loadUnit(db(), id)).goalId, actor, async (turn) => {
    const unit = await loadUnit(turn.tx, id);
    if (!isUnderWay(turn.goal)) {
      throw await tooLate(turn, unit, `This unit's goal is ${turn.goal.status}.`);
    }
    if (!statuses.includes(unit.status)) {
      throw await tooLate(
        turn,
        unit,
        `This unit's status is ${unit.status}, and this needs it to be ${statuses.join(" or ")}.`,
      );
    }
    await act(turn, unit);
  });
}

/** The branch's tip, if starting this unit over needs it. A child finds its own base, and a rival keeps the one that it is compared on. */
export async function tipFor(id: string): Promise<string | null> {
  const unit = await loadUnit(db(), id);
  const goal = await loadGoal(db(), unit.goalId);
  return unit.parentId === null && unit.rivalOf === null ? branchTip(goal.projectId, settingsOf(goal).target) : null;
}

/** A unit that a conflict blocks has ways forward of its own. */
function turnOnBlocked(actor: Actor, id: string, act: (turn: Turn, unit: Unit) => Promise<unknown>): Promise<void> {
  return turnOnUnit(actor, id, ["blocked"], async (turn, unit) => {
    if (await undecidedProposal(turn.tx, id)) {
      throw new ReinsError("conflict", "This unit's proposal has a conflict. Reconcile it, restart it or resolve it.");
    }
    await act(turn, unit);
  });
}

export type Retry = {
  id: string;
  notes?: string | undefined;
  agent_id?: string | undefined;
  fresh?: boolean | undefined;
};

/** A person's retry is a signal like any other, and is neither capped nor counted. */
export async function retryUnit(actor: Actor, { id, notes, agent_id, fresh }: Retry): Promise<void> {
  const tip = fresh ? await tipFor(id) : null;
  await turnOnBlocked(actor, id, async (turn, unit) => {
    const { tx } = turn;
    if (agent_id !== undefined && unit.kind === "team") {
      throw new ReinsError("invalid_input", "agent_id: A team has no agent of its own. Leave this out, or re-plan.");
    }
    await requireAgents(tx, { agent_id });
    const staffed = agent_id === undefined ? {} : { agentId: agent_id, revision: null, llm: null };
    const subject = await tx.unit.update({
      where: { id },
      data: { ...staffed, ...(tip && unit.kind === "task" ? { baseCommit: tip } : {}) },
    });
    const feedback = notes?.trim() || "Try again, and finish the task.";
    const signal = await steer(turn, {
      source: "human",
      severity: "request_changes",
      subjects: [subject],
      feedback,
      reset: fresh ? "asked" : null,
    });
    if (signal.decision === "proceeded") {
      throw new ReinsError("conflict", `${signal.rationale} Re-plan it, or cancel it and ask for it again.`);
    }
  });
}

/** Sends a blocked unit's files to a person's review, where required checks still apply. A reply alone is accepted. */
export function reviewAsIs(actor: Actor, id: string): Promise<void> {
  return turnOnBlocked(actor, id, async (turn, unit) => {
    const run = unit.runId ? await turn.tx.run.findUnique({ where: { id: unit.runId } }) : null;
    const changedFiles = (unit.headCommit ?? run?.headCommit) !== unit.baseCommit;
    const hasWork = unit.kind === "task" ? run && (changedFiles || run.output) : unit.kind === "team";
    if (!hasWork) {
      throw new ReinsError("conflict", "This unit has no work to review. Retry it, or cancel it.");
    }
    const output =
      unit.kind === "team" ? unit.output : ((run && resultOf(run)) ?? "The agent was stopped before it had finished.");
    await offerWork(turn, await moveUnit(turn.tx, unit, "running", {}, actor), changedFiles, { output, asIs: true });
  });
}

/** Hands a blocked unit to the planner. What a team has had accepted stays. */
export async function replanUnit(actor: Actor, { id, notes, agent_id }: Retry): Promise<void> {
  const tip = await tipFor(id);
  await turnOnBlocked(actor, id, async (turn, unit) => {
    const { tx, goal } = turn;
    if (unit.rivalOf !== null) {
      throw new ReinsError(
        "conflict",
        "A fork is one agent's attempt, so it cannot be planned anew. Retry it instead.",
      );
    }
    const agentId = agent_id ?? settingsOf(goal, unit).planner_agent_id;
    if (agentId === undefined) {
      throw new ReinsError("invalid_input", "agent_id: Name a planner, since the goal has no planner_agent_id.");
    }
    await requireAgents(tx, { agent_id: agentId });
    const files = unit.kind === "team" ? {} : { baseCommit: tip, headCommit: null };
    const subject = await tx.unit.update({
      where: { id },
      data: { ...files, kind: "plan", agentId, revision: null, llm: null },
    });
    const feedback = [`Plan this anew. The last attempt stopped: ${unit.reason}`, notes ?? ""].join("\n\n").trim();
    await steer(turn, { source: "human", severity: "request_changes", subjects: [subject], feedback, reset: "asked" });
  });
}

export function cancelOneUnit(actor: Actor, id: string): Promise<void> {
  return turnOnUnit(actor, id, unfinished, (turn, unit) => cancelUnit(turn, unit, `${actor.name} cancelled it.`));
}

export type Start = { id: string; tasks?: Task[] | undefined; agent_id?: string | undefined };

/** Starts what waits for a person's word: a plan, as the planner wrote it or as `tasks` has it, or a reconciliation. */
export function startUnit(actor: Actor, { id, tasks, agent_id }: Start): Promise<void> {
  return turnOnUnit(actor, id, ["in_review", "pending"], async (turn, unit) => {
    if (unit.status === "in_review") {
      const planned = waitingPlan(unit);
      refuseLooser(actor, settingsOf(turn.goal, unit), { tasks });
      await checkPlan(turn, unit, tasks ?? planned);
      return acceptPlan(turn, unit, tasks ?? planned);
    }
    if (unit.waitsFor !== "person") {
      throw await tooLate(turn, unit, "This unit starts by itself, once its dependencies are done and a slot is free.");
    }
    const agentId = agent_id ?? settingsOf(turn.goal, unit).reconciler_agent_id ?? unit.agentId;
    if (agentId === null) {
      throw new ReinsError("invalid_input", "agent_id: Name the agent that is to reconcile.");
    }
    await requireAgents(turn.tx, { agent_id: agentId });
    await moveUnit(turn.tx, unit, "pending", { agentId }, actor);
  });
}

function waitingPlan(unit: Unit): Task[] {
  if (unit.plan === null) {
    throw new ReinsError("conflict", "This unit has no plan that waits for a person.");
  }
  return fromJson(storedPlan, unit.plan);
}

export type UnitEdit = { id: string; budget?: Budget | undefined; tasks?: Task[] | undefined };

export function editUnit(actor: Actor, { id, budget, tasks }: UnitEdit): Promise<void> {
  return turnOnUnit(actor, id, unfinished, async (turn, unit) => {
    const { tx, goal } = turn;
    const fault = budgetFault({ budget }, budgetOf(goal));
    if (fault) {
      throw new ReinsError("invalid_input", `budget: Task "${unit.key}" ${fault} Raise the goal's budget first.`);
    }
    if (tasks) {
      waitingPlan(unit);
      refuseLooser(actor, settingsOf(goal, unit), { tasks });
      await checkPlan(turn, unit, tasks);
    }
    await tx.unit.update({
      where: { id },
      data: { ...budgetColumns({ ...budgetOf(unit), ...budget }), plan: tasks && JSON.stringify(tasks) },
    });
    await applyBudgets(turn);
    const fields = [
      ...(tasks ? ["plan"] : []),
      ...Object.entries(budget ?? {}).map(([key, value]) => `${key} = ${value}`),
    ];
    append(tx, { stream: goal.id, unitId: id, by: actor }, { type: "goal.edited", data: { fields } });
  });
}

/** The run finishes the step that it is in, and then waits. */
export function pauseUnit(actor: Actor, id: string): Promise<void> {
  return turnOnUnit(actor, id, ["running"], async ({ tx }, unit) => {
    const run = unit.runId ? await tx.run.findUnique({ where: { id: unit.runId } }) : null;
    if (!run || run.heeded) {
      throw new ReinsError("conflict", "No agent is at work on this unit, so there is nothing to pause.");
    }
    await setPaused(tx, run.id, true);
    await moveUnit(tx, unit, "paused", { waitsFor: "person", reason: `${actor.name} paused it.` }, actor);
  });
}

export function resumeUnit(actor: Actor, id: string): Promise<void> {
  return turnOnUnit(actor, id, ["paused"], async (turn, unit) => {
    const { tx } = turn;
    await refuseFrozen(tx, unit.agentId ?? "");
    const runId = unit.runId ?? "";
    // A freeze has ended the run that was paused, so another goes on from it.
    if ((await loadRun(tx, runId)).heeded) {
      await moveUnit(tx, unit, "pending", {}, actor);
      return;
    }
    await setPaused(tx, runId, false);
    await heed(turn, await loadRun(tx, runId), await moveUnit(tx, unit, "running", {}, actor));
  });
}
