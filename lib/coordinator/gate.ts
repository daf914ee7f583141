import { drawRoute, frozenNotice, loadServing, type Route, settleDraw } from "@/lib/agents/routing";
import { type AgentVerdict, agentVerdict } from "@/lib/base/steering";
import { clip } from "@/lib/base/text";
import { MINUTE_MS } from "@/lib/base/time-units";
import { settingsOf } from "@/lib/goals/goal";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { fromJson } from "@/lib/platform/db/stored";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import type { GoalSettings, ReviewPolicy } from "@/lib/projects/settings";
import type { Draft } from "@/lib/proposals/draft-proposal";
import { proposalRefusedJob } from "@/lib/proposals/jobs";
import { loadProposal, moveProposal } from "@/lib/proposals/proposal";
import { recordReview } from "@/lib/proposals/reviews";
import type { Evidence } from "@/lib/proposals/schema";
import type { Gate, Proposal, Run, Unit } from "@/prisma/generated/client";
import { paragraphs } from "./briefs";
import { approve } from "./landing-queue";
import { type ReviewRole, reviewBrief } from "./review-brief";
import { startRun } from "./start-run";
import { steer } from "./steering/steer";
import type { Turn } from "./turn";

/*
 * A proposal passes Reins's own checks, then each agent that the goal names, in turn, then a person unless the
 * policy lets the reviewer agent decide. Whatever goes wrong on the way ends at a person.
 */

const reviewOrder: ReviewRole[] = ["rai", "rubberduck", "reviewer"];

const FAILURE_CHARS = 8000;

/** Only the gate in play is consulted. */
export function termsOf(gate: Gate, settings: GoalSettings): { policy: ReviewPolicy; countdownMs: number } {
  return {
    policy: settings[`${gate}_review_policy`],
    countdownMs: settings[`${gate}_review_hybrid_timeout_minutes`] * MINUTE_MS,
  };
}

export async function enterGate(turn: Turn, unit: Unit, proposal: Proposal, { evidence, flags }: Draft): Promise<void> {
  const secrets = flags.filter(({ kind }) => kind === "secret");
  if (secrets.length > 0) {
    await steer(turn, {
      source: "rai",
      severity: "blocking",
      subjects: [unit],
      feedback: secrets.map(({ message }) => message).join("\n"),
    });
  }
  if (proposal.status === "checks_failed") {
    await settleDraw(turn.tx, unit.drawId, "failure");
    enqueue(turn.tx, proposalRefusedJob, { proposalId: proposal.id, cause: "checks_failed" });
    await reportFailedChecks(turn, unit, evidence, "");
  } else if (secrets.length > 0) {
    // Showing the change to another agent would send the secret to its provider.
    await awaitPerson(turn, unit, proposal, proposal.needsPerson);
  } else {
    await nextReview(turn, unit, proposal, null);
  }
}

export async function reportFailedChecks(turn: Turn, unit: Unit, evidence: Evidence[], preface: string): Promise<void> {
  const failures = evidence.filter(({ exit_code }) => exit_code !== 0);
  const lines = failures.map(
    ({ kind, command, exit_code }) => `The ${kind} command failed (exit code ${exit_code ?? "none"}): ${command}`,
  );
  const quoted = failures.map(({ output }) => clip(output, FAILURE_CHARS)).join("\n");
  await steer(turn, {
    source: "build_test",
    severity: "request_changes",
    subjects: [unit],
    feedback: paragraphs(preface, ...lines),
    quoted,
  });
}

async function nextReview(turn: Turn, unit: Unit, proposal: Proposal, after: ReviewRole | null): Promise<void> {
  const { tx, goal } = turn;
  const settings = settingsOf(goal, unit);
  const agentDecides = termsOf(proposal.gate, settings).policy !== "human_required" && proposal.needsPerson === null;
  const role = reviewOrder
    .slice(after ? reviewOrder.indexOf(after) + 1 : 0)
    .find((one) => settings[`${one}_agent_id`] !== undefined && (one !== "reviewer" || agentDecides));
  if (!role || unit.asIs) {
    await awaitPerson(turn, unit, proposal, proposal.needsPerson);
    return;
  }
  const route = await reviewerRoute(turn, settings[`${role}_agent_id`] ?? "");
  if (typeof route === "string") {
    await awaitPerson(turn, unit, proposal, route);
    return;
  }
  const input = reviewBrief(role, goal, unit, proposal);
  const run = await startRun(turn, unit, { ...route, role, input, baseCommit: proposal.commit });
  await moveProposal(tx, proposal, "pending", { change: { reviewRunId: run.id } });
  await moveUnit(tx, unit, "in_review", { reason: `${run.agentId} is reviewing it.` });
}

/** The route, or why the agent cannot review. An agent can be removed while a goal still names it. */
async function reviewerRoute({ tx }: Turn, agentId: string): Promise<Route | string> {
  if ((await tx.agent.count({ where: { id: agentId } })) === 0) {
    return `The agent "${agentId}" no longer exists.`;
  }
  const agent = await loadServing(tx, agentId);
  return agent.frozen ? frozenNotice(agentId) : drawRoute(tx, agent);
}

export async function awaitPerson(
  { tx, by }: Turn,
  unit: Unit,
  proposal: Proposal,
  why: string | null,
): Promise<Proposal> {
  const change = {
    needsPerson: why,
    reviewRunId: null,
    approvedBy: null,
    approvedAt: null,
    byAgent: false,
    applyAt: null,
    waitingOn: null,
  };
  const waiting = await moveProposal(tx, proposal, "pending", { change, by });
  await moveUnit(tx, unit, "in_review", { waitsFor: "person", reason: why ?? "It waits for a person's review." });
  return waiting;
}

export async function receiveVerdict(turn: Turn, unit: Unit, proposal: Proposal, run: Run): Promise<void> {
  const role = reviewOrder.find((one) => one === run.role);
  if (!role || run.status !== "succeeded" || run.submission === null) {
    const cause = run.error ?? (run.status === "cancelled" ? "Its run was cancelled." : "");
    await awaitPerson(turn, unit, proposal, `${run.agentId} gave no verdict. ${cause}`.trim());
    return;
  }
  const { verdict, notes } = fromJson(agentVerdict, run.submission);
  const author = `${run.agentId} (${role} agent)`;
  await recordReview(turn.tx, proposal, { author, verdict, notes, runId: run.id });
  if (verdict !== "approve" || role === "reviewer") {
    await settleDraw(turn.tx, unit.drawId, verdict === "approve" ? "success" : "failure");
  }
  if (verdict !== "approve") {
    return object(turn, unit, proposal, role, { verdict, notes: notes.trim() || `${author} gave no reason.` });
  }
  if (role !== "reviewer" && notes.trim() !== "") {
    await steer(turn, { source: role, severity: "advisory", subjects: [unit], feedback: notes });
  }
  await (role === "reviewer" ? approveForAgent(turn, unit, proposal, author) : nextReview(turn, unit, proposal, role));
}

/** The policy is read now, since a person may have tightened it during the review, or during a freeze. */
export async function approveForAgent(turn: Turn, unit: Unit, proposal: Proposal, approvedBy: string): Promise<void> {
  const { policy, countdownMs } = termsOf(proposal.gate, settingsOf(turn.goal, unit));
  if (policy === "human_required") {
    await awaitPerson(turn, unit, proposal, proposal.needsPerson);
  } else {
    const applyAt = policy === "hybrid" ? new Date(Date.now() + countdownMs) : null;
    await approve(turn, unit, proposal, { approvedBy, byAgent: true, applyAt });
  }
}

async function object(
  turn: Turn,
  unit: Unit,
  proposal: Proposal,
  role: ReviewRole,
  { verdict, notes }: AgentVerdict,
): Promise<void> {
  const severity = verdict === "block" ? "blocking" : "request_changes";
  await steer(turn, { source: role, severity, subjects: [unit], feedback: notes });
  // An objection that neither sent the work back nor blocked it must not leave it with nobody to decide.
  const current = await loadProposal(turn.tx, proposal.id);
  if (current.status === "pending") {
    await awaitPerson(turn, await loadUnit(turn.tx, unit.id), current, `A reviewing agent objects. ${notes}`);
  }
}
