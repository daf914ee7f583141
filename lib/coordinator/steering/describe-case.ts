import { settingsOf } from "@/lib/goals/goal";
import { hasEnded, hasOpenTeam, isGoalLanding } from "@/lib/goals/open-work";
import { goalStates, unfinished } from "@/lib/goals/states";
import { loadUnit } from "@/lib/goals/units";
import { sha256 } from "@/lib/platform/secrets";
import { canResume } from "@/lib/runs/harnesses/acp/sessions";
import { runStates } from "@/lib/runs/states";
import type { Run, Unit } from "@/prisma/generated/client";
import { paragraphs } from "../briefs";
import type { Turn } from "../turn";
import type { Case, Standing } from "./decide";
import type { Incoming } from "./steer";

export function wholeText({ feedback, quoted = "" }: Incoming): string {
  return paragraphs(feedback, quoted);
}

/** Timings and scratch folders differ between two runs of the same failure. */
export function fingerprintOf(incoming: Incoming): string {
  return sha256(
    `${incoming.source}:${wholeText(incoming).replace(/\d*\.\d+|\d+ ?m?s\b|\d\d:\d\d:\d\d|\/workspaces\/[^/\s]+/g, "")}`,
  );
}

/** Gathers the facts that `decide` rules on. */
export async function describeCase(turn: Turn, unit: Unit, incoming: Incoming): Promise<Case> {
  const { tx, goal } = turn;
  const { source, severity, reset = null, boundReached = false } = incoming;
  const run = unit.runId ? await tx.run.findUnique({ where: { id: unit.runId } }) : null;
  const parent = unit.parentId && unit.rivalOf === null ? await loadUnit(tx, unit.parentId) : null;
  const standing = (await isClosed(turn, unit)) ? "closed" : standingOf(unit, run);
  return {
    source,
    severity,
    standing,
    stale: await isStale(turn, incoming),
    ownSignal: incoming.raisedBy === unit.id,
    reset: reset ?? (standing !== "listening" && run && (await hasLostContext(turn, run)) ? "context_lost" : null),
    boundReached,
    sameFailureAgain: source !== "human" && unit.lastFailure === fingerprintOf(incoming),
    attempts: unit.attempts,
    maxAttempts: settingsOf(goal, unit).max_auto_retries,
    planSteers: parent?.steers ?? null,
  };
}

async function hasLostContext({ tx }: Turn, run: Run): Promise<boolean> {
  return run.failure === "context" || !(await canResume(tx, run));
}

function standingOf(unit: Unit, run: Run | null): Standing {
  if (unit.kind === "team" || unit.kind === "experiment") {
    return "unstaffed";
  }
  if (unit.status === "blocked") {
    return "blocked";
  }
  const isAtWork = run !== null && !runStates.isFinal(run.status);
  return unit.status === "pending" || unit.status === "paused" || isAtWork ? "listening" : "stopped";
}

/** A rival is steered on its own account, whatever has become of the work that it is an alternative to. */
async function isClosed({ tx, goal }: Turn, unit: Unit): Promise<boolean> {
  if (goalStates.isFinal(goal.status)) {
    return true;
  }
  if (unit.rivalOf !== null) {
    return !unfinished.includes(unit.status);
  }
  return (
    hasEnded(unit) ||
    !(await hasOpenTeam(tx, goal, unit)) ||
    (unit.parentId === null && (await isGoalLanding(tx, goal)))
  );
}

async function isStale({ tx, goal }: Turn, { commit }: Incoming): Promise<boolean> {
  const current = { goalId: goal.id, commit, status: { notIn: ["superseded" as const, "rejected" as const] } };
  return commit !== undefined && (await tx.proposal.count({ where: current })) === 0;
}
