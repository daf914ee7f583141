import { type Actor, requireOwnerOr } from "@/lib/access/actor";
import { can } from "@/lib/access/roles";
import { actorOf } from "@/lib/access/users";
import { ReinsError } from "@/lib/base/errors";
import type { Severity } from "@/lib/base/steering";
import { checkGoal, checkSettings } from "@/lib/goals/check-goal";
import { draftOf, rewriteDraft } from "@/lib/goals/drafts";
import { budgetColumns, budgetOf, loadGoal, moveGoal, overridesOf, settingsOf, updateGoal } from "@/lib/goals/goal";
import { refuseLooserAmendment } from "@/lib/goals/looser-settings";
import type { GoalEdit, NewGoal } from "@/lib/goals/schema";
import { staffing } from "@/lib/goals/schema";
import { goalStates, unfinished } from "@/lib/goals/states";
import { loadUnit, moveUnit, stoppedByBudget } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { append } from "@/lib/platform/events/log";
import { loadProject } from "@/lib/projects/project";
import { resolveSettings } from "@/lib/projects/settings";
import { branchTip } from "@/lib/proposals/candidate";
import { isLanding } from "@/lib/proposals/proposal";
import { runStates } from "@/lib/runs/states";
import type { Goal, Signal } from "@/prisma/generated/client";
import { awaitPerson, termsOf } from "../gate";
import { allowanceOf } from "../start-run";
import { steer } from "../steering/steer";
import { stopUnit } from "../stop-unit";
import { isUnderWay, type Turn, takeTurn } from "../turn";

function requireDraft(goal: Goal, version: number): void {
  if (goal.status !== "draft" || goal.version !== version) {
    throw new ReinsError(
      "conflict",
      `Only a draft can start, and this goal is ${goal.status} or has just changed. Read it again.`,
    );
  }
}

/** The project's gates may have been tightened since the draft was saved. It stays looser only if an admin last saved it, or starts it. */
async function answerableFor({ id }: Goal, starter: Actor): Promise<Actor> {
  const saved = await db().event.findFirst({
    where: { stream: id, type: { in: ["goal.created", "goal.edited"] } },
    orderBy: { seq: "desc" },
  });
  if (!saved?.actorId || saved.via === "mcp") {
    return starter;
  }
  const author = actorOf(await db().user.findUniqueOrThrow({ where: { id: saved.actorId } }), starter.via);
  return can(author.roles, "projects.manage") ? author : starter;
}

export async function startGoal(actor: Actor, id: string): Promise<void> {
  const draft = await loadGoal(db(), id);
  requireDraft(draft, draft.version);
  const settings = await checkGoal(db(), draftOf(draft), await answerableFor(draft, actor));
  const baseCommit = await branchTip(draft.projectId, settings.target);
  await takeTurn(id, actor, async (turn) => {
    const { tx, goal } = turn;
    requireDraft(goal, draft.version);
    // The tasks are units by now. Every turn reads the goal's row, so it must not grow with the graph.
    const staffed = JSON.stringify({ ...fromJson(staffing, goal.staffing), tasks: undefined });
    const started = { settings: JSON.stringify(settings), staffing: staffed, startedById: actor.id };
    turn.goal = await moveGoal(tx, await updateGoal(tx, goal, started), "running", actor);
    const root = await loadUnit(tx, goal.rootId);
    if (root.kind === "team") {
      await moveUnit(tx, root, "running", { baseCommit, headCommit: baseCommit, waitsFor: "children" });
    } else if (root.kind === "experiment") {
      await tx.unit.updateMany({ where: { rivalOf: root.id }, data: { baseCommit } });
      await moveUnit(tx, root, "running", { baseCommit, waitsFor: "forks" });
    } else {
      await moveUnit(tx, root, "pending", {
        baseCommit,
        ...(root.kind === "plan" ? { agentId: settings.planner_agent_id } : {}),
      });
    }
  });
}

export function cancelGoal(actor: Actor, id: string): Promise<void> {
  return takeTurn(id, actor, (turn) => {
    requireOwnerOr(actor, turn.goal.ownerId, "goals.write");
    return endGoal(turn, "The goal was cancelled.");
  });
}

/** A goal whose own work has landed, and that only its forks kept open, ends as succeeded. */
export async function endGoal(turn: Turn, reason: string): Promise<void> {
  const { tx, goal, by } = turn;
  goalStates.check(goal.status, "cancelled");
  const open = { goalId: goal.id, status: { in: unfinished } };
  for (const which of [{ id: goal.rootId }, {}]) {
    for (const unit of await tx.unit.findMany({ where: { ...open, ...which } })) {
      await stopUnit(turn, unit, "cancelled", reason);
    }
  }
  if (goal.status === "draft") {
    turn.goal = await moveGoal(tx, goal, "cancelled", by);
  }
}

export function editGoal(actor: Actor, { id, ...edit }: GoalEdit): Promise<void> {
  return takeTurn(id, actor, async (turn) => {
    const { tx, goal } = turn;
    const budget = { ...budgetOf(goal), ...edit.budget };
    if (goal.status === "draft") {
      const isRestaffed =
        edit.agent_id !== undefined || edit.plan === true || edit.tasks !== undefined || edit.experiment !== undefined;
      const cleared = isRestaffed
        ? { agent_id: undefined, plan: undefined, tasks: undefined, experiment: undefined }
        : {};
      turn.goal = await rewriteDraft(tx, actor, goal, { ...draftOf(goal), ...cleared, ...edit, budget });
    } else if (!isUnderWay(goal) && Object.keys(edit).join() === "budget") {
      // A fork can reopen the goal, and spends this budget.
      turn.goal = await updateGoal(tx, goal, budgetColumns(budget));
    } else {
      await refuseLooserAmendment(tx, actor, goal, edit.settings);
      await amend(turn, { ...edit, budget });
    }
    append(tx, { stream: id, by: actor }, { type: "goal.edited", data: { fields: describeEdit(edit) } });
  });
}

/** Budgets and settings are recorded with their values, since they are decisions about what may happen unattended. */
function describeEdit({ budget, settings, ...rest }: Partial<NewGoal>): string[] {
  const values = Object.entries({ ...budget, ...settings }).map(([key, value]) => `${key} = ${value}`);
  return [...Object.keys(rest), ...values];
}

async function amend(
  turn: Turn,
  { title, budget, settings: overrides = {}, ...fixed }: Partial<NewGoal>,
): Promise<void> {
  const { tx, goal } = turn;
  const movesTarget = overrides.target !== undefined && overrides.target !== overridesOf(goal).target;
  const [field] = movesTarget ? ["settings.target"] : Object.keys(fixed);
  if (field || !isUnderWay(goal)) {
    const cause = isUnderWay(goal)
      ? `${field}: This is fixed once a goal has started. Send a signal instead`
      : `This goal is ${goal.status}`;
    throw new ReinsError("conflict", `${cause}.`);
  }
  const settings = resolveSettings(overridesOf(goal), overrides);
  const project = goal.projectId ? await loadProject(tx, goal.projectId) : null;
  await checkSettings(tx, settings, project, ["plan", "team"].includes((await loadUnit(tx, goal.rootId)).kind));
  turn.goal = await updateGoal(tx, goal, { title, settings: JSON.stringify(settings), ...budgetColumns(budget) });
  await applyBudgets(turn);
  await recallAgentApprovals(turn);
}

/** Runs under way are held to a changed cost ceiling from their next model call. */
export async function applyBudgets({ tx, goal }: Turn): Promise<void> {
  for (const run of await tx.run.findMany({
    where: { goalId: goal.id, status: { in: runStates.open } },
    select: { id: true, unitId: true },
  })) {
    const allowance = allowanceOf(goal, await loadUnit(tx, run.unitId ?? goal.rootId));
    await tx.run.update({ where: { id: run.id }, data: { allowance: JSON.stringify(allowance) } });
  }
}

/** A countdown that is running must not outlive the policy that allowed it. */
async function recallAgentApprovals(turn: Turn): Promise<void> {
  const { tx, goal } = turn;
  for (const proposal of await tx.proposal.findMany({
    where: { goalId: goal.id, status: "approved", applyAt: { not: null } },
  })) {
    const unit = await loadUnit(tx, proposal.unitId);
    if (termsOf(proposal.gate, settingsOf(goal, unit)).policy === "human_required" && !isLanding(proposal)) {
      await awaitPerson(turn, unit, proposal, null);
    }
  }
}

/** Lets every unit that a budget stopped go on from its checkpoint, as one signal. */
export function continueGoal(actor: Actor, id: string): Promise<void> {
  return takeTurn(id, actor, async (turn) => {
    const blocked = await turn.tx.unit.findMany({
      where: { goalId: id, status: "blocked", kind: { not: "team" } },
      orderBy: { id: "asc" },
    });
    const subjects = await stoppedByBudget(turn.tx, blocked);
    if (subjects.length > 0) {
      const feedback = "There is budget again. Go on from where you stopped.";
      await steer(turn, { source: "human", severity: "request_changes", subjects, feedback });
    }
  });
}

export type Message = {
  id: string;
  feedback: string;
  severity: Severity;
  unit_ids?: string[] | undefined;
  commit?: string | undefined;
  fresh?: boolean | undefined;
};

/** What comes over MCP is a model's text, so it is an agent's feedback: counted, bounded, and passed on as data. */
export function signalGoal(actor: Actor, { id, unit_ids, fresh, ...message }: Message): Promise<Signal> {
  const source = actor.via === "mcp" ? "agent" : "human";
  if (fresh && source !== "human") {
    throw new ReinsError("forbidden", "fresh: Only a person can have work started over. Leave this out.");
  }
  return takeTurn(id, actor, async (turn) => {
    const { tx, goal } = turn;
    if (goal.status === "draft") {
      throw new ReinsError("conflict", "A draft has nothing to steer. Edit it, or start it first.");
    }
    const ids = unit_ids ?? [goal.rootId];
    const subjects = await tx.unit.findMany({ where: { id: { in: ids }, goalId: id }, orderBy: { id: "asc" } });
    const known = new Set(subjects.map((unit) => unit.id));
    const stranger = ids.find((one) => !known.has(one));
    if (stranger !== undefined) {
      throw new ReinsError("invalid_input", `unit_ids: This goal has no unit "${stranger}".`);
    }
    return steer(turn, { ...message, source, subjects, reset: fresh ? "asked" : null });
  });
}
