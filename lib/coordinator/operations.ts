import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { closedObject } from "@/lib/base/closed-object";
import { byId, commitId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { decision, severity } from "@/lib/base/steering";
import { prompt, promptText } from "@/lib/base/text";
import { loadGoal } from "@/lib/goals/goal";
import { type GoalView, goalEdit, goalRequest, goalView, type UnitDetail, unitDetail } from "@/lib/goals/schema";
import { budget, tasks } from "@/lib/goals/tasks";
import { loadUnit } from "@/lib/goals/units";
import { showGoal, showUnit } from "@/lib/goals/views";
import { db } from "@/lib/platform/db/connection";
import { decisionInput, proposalView } from "@/lib/proposals/schema";
import { showProposal } from "@/lib/proposals/views";
import { assignReview } from "./controls/assign-review";
import { cancelGoal, continueGoal, editGoal, signalGoal, startGoal } from "./controls/goal-controls";
import {
  approveProposal,
  approveTogether,
  holdProposal,
  rejectProposal,
  requestChanges,
  retryLanding,
} from "./controls/review-controls";
import {
  cancelOneUnit,
  editUnit,
  pauseUnit,
  replanUnit,
  resumeUnit,
  retryUnit,
  reviewAsIs,
  startUnit,
} from "./controls/unit-controls";
import { createGoal } from "./pull-requests/create-goal";

async function goalAfter(id: string, act: Promise<void>): Promise<GoalView> {
  await act;
  return showGoal(await loadGoal(db(), id));
}

async function unitAfter(id: string, act: Promise<void>): Promise<UnitDetail> {
  await act;
  return showUnit(await loadUnit(db(), id));
}

export const goalControls = {
  create: operation("goals.write", {
    method: "POST",
    path: "/goals",
    summary: "Save a goal as a draft",
    successStatus: 201,
  })
    .input(goalRequest)
    .output(goalView)
    .handler(async ({ input, context }) => showGoal(await createGoal(context.actor, input))),

  update: operation("goals.write", {
    method: "PATCH",
    path: "/goals/{id}",
    summary: "Edit a draft, or a running goal's budget and settings",
  })
    .input(goalEdit)
    .output(goalView)
    .handler(({ input, context }) => goalAfter(input.id, editGoal(context.actor, input))),

  start: operation("goals.write", { method: "POST", path: "/goals/{id}/start", summary: "Start a draft" })
    .input(byId)
    .output(goalView)
    .handler(({ input, context }) => goalAfter(input.id, startGoal(context.actor, input.id))),

  cancel: operation("goals.cancel_own", {
    method: "POST",
    path: "/goals/{id}/cancel",
    summary: "Cancel a goal and all its work, as its owner or a member",
  })
    .input(byId)
    .output(goalView)
    .handler(({ input, context }) => goalAfter(input.id, cancelGoal(context.actor, input.id))),

  continue: operation("goals.write", {
    method: "POST",
    path: "/goals/{id}/continue",
    summary: "Go on with every unit that a budget stopped",
  })
    .input(byId)
    .output(goalView)
    .handler(({ input, context }) => goalAfter(input.id, continueGoal(context.actor, input.id))),

  signal: operation("goals.write", {
    method: "POST",
    path: "/goals/{id}/signals",
    summary: "Steer a goal with feedback",
    successStatus: 201,
  })
    .input(
      closedObject({
        ...byId.shape,
        feedback: prompt,
        severity: severity.default("request_changes"),
        unit_ids: z
          .array(z.string())
          .min(1, "Name a unit, or leave this out for the whole goal")
          .max(limits.tasksPerGoal)
          .optional(),
        commit: commitId.optional().describe("The commit that the feedback is about"),
        fresh: z.boolean().optional().describe("Start the work over, with all feedback so far"),
      }),
    )
    .output(z.object({ id: z.string(), decision: z.string().pipe(decision), rationale: z.string() }))
    .handler(({ input, context }) => signalGoal(context.actor, input)),

  approve: operation("proposals.decide", {
    method: "POST",
    path: "/goals/{id}/approve",
    summary: "Approve several of a goal's proposals, all or none",
  })
    .input(closedObject({ ...byId.shape, proposals: z.array(decisionInput).min(1).max(limits.tasksPerGoal) }))
    .output(z.object({ items: z.array(proposalView) }))
    .handler(async ({ input, context }) => ({
      items: (await approveTogether(context.actor, input.id, input.proposals)).map(showProposal),
    })),
};

const retry = closedObject({
  ...byId.shape,
  notes: promptText.optional(),
  agent_id: z.string().trim().optional().describe("Go on with this agent's current revision"),
});

export const unitControls = {
  update: operation("goals.write", {
    method: "PATCH",
    path: "/units/{id}",
    summary: "Change a unit's budget, or the plan that waits on it",
  })
    .input(closedObject({ ...byId.shape, budget: budget.optional(), tasks: tasks.optional() }))
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, editUnit(context.actor, input))),

  start: operation("goals.write", {
    method: "POST",
    path: "/units/{id}/start",
    summary: "Start a plan or a reconciliation that waits for a person",
  })
    .input(closedObject({ ...byId.shape, tasks: tasks.optional(), agent_id: z.string().trim().optional() }))
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, startUnit(context.actor, input))),

  retry: operation("goals.write", { method: "POST", path: "/units/{id}/retry", summary: "Try a blocked unit again" })
    .input(retry.extend({ fresh: z.boolean().optional().describe("Start over from the current branch") }))
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, retryUnit(context.actor, input))),

  review: operation("goals.write", {
    method: "POST",
    path: "/units/{id}/review",
    summary: "Send a blocked unit's work to review as it is",
  })
    .input(byId)
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, reviewAsIs(context.actor, input.id))),

  replan: operation("goals.write", {
    method: "POST",
    path: "/units/{id}/replan",
    summary: "Hand a blocked unit to the planner",
  })
    .input(retry)
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, replanUnit(context.actor, input))),

  cancel: operation("goals.write", {
    method: "POST",
    path: "/units/{id}/cancel",
    summary: "Cancel a unit and all that depends on it",
  })
    .input(byId)
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, cancelOneUnit(context.actor, input.id))),

  pause: operation("goals.write", {
    method: "POST",
    path: "/units/{id}/pause",
    summary: "Pause a unit at its next step",
  })
    .input(byId)
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, pauseUnit(context.actor, input.id))),

  resume: operation("goals.write", { method: "POST", path: "/units/{id}/resume", summary: "Resume a paused unit" })
    .input(byId)
    .output(unitDetail)
    .handler(({ input, context }) => unitAfter(input.id, resumeUnit(context.actor, input.id))),
};

export const reviewControls = {
  approve: operation("proposals.decide", {
    method: "POST",
    path: "/proposals/{id}/approve",
    summary: "Approve a proposal, which then lands",
  })
    .input(decisionInput)
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await approveProposal(context.actor, input))),

  requestChanges: operation("proposals.decide", {
    method: "POST",
    path: "/proposals/{id}/request-changes",
    summary: "Send a proposal back to its agent",
  })
    .input(decisionInput)
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await requestChanges(context.actor, input))),

  reject: operation("proposals.decide", {
    method: "POST",
    path: "/proposals/{id}/reject",
    summary: "Reject a proposal, and cancel its unit",
  })
    .input(decisionInput)
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await rejectProposal(context.actor, input))),

  assign: operation("reviews.assign", {
    method: "POST",
    path: "/proposals/{id}/assign",
    summary: "Ask one person to review a proposal and its revisions",
  })
    .input(closedObject({ ...byId.shape, user_id: z.string().nullable().describe("Null leaves it to any reviewer") }))
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await assignReview(context.actor, input.id, input.user_id))),

  hold: operation("proposals.decide", {
    method: "POST",
    path: "/proposals/{id}/hold",
    summary: "Stop a countdown, and leave the proposal for a person",
  })
    .input(byId)
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await holdProposal(context.actor, input.id))),

  retry: operation("proposals.decide", {
    method: "POST",
    path: "/proposals/{id}/retry",
    summary: "Try a waiting landing again",
  })
    .input(byId)
    .output(proposalView)
    .handler(async ({ input, context }) => showProposal(await retryLanding(context.actor, input.id))),
};
