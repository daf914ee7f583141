import { settingsOf } from "@/lib/goals/goal";
import { goalStates, unitStates } from "@/lib/goals/states";
import { loadUnit } from "@/lib/goals/units";
import { sha256 } from "@/lib/platform/secrets";
import { isLanding, undecidedProposal } from "@/lib/proposals/proposal";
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
  const parent = unit.parentId ? await loadUnit(tx, unit.parentId) : null;
  const standing = (await isClosed(turn, unit)) ? "closed" : standingOf(unit, run);
  return {
    source,
    severity,
    standing,
    stale: await isStale(turn, incoming),
    ownSignal: incoming.raisedBy === unit.id,
    reset: reset ?? (standing !== "listening" && run?.failure === "context" ? "context_lost" : null),
    boundReached,
    sameFailureAgain: source !== "human" && unit.lastFailure === fingerprintOf(incoming),
    attempts: unit.attempts,
    maxAttempts: settingsOf(goal, unit).max_auto_retries,
    planSteers: parent?.steers ?? null,
  };
}

function standingOf(unit: Unit, run: Run | null): Standing {
  if (unit.kind === "team") {
    return "unstaffed";
  }
  if (unit.status === "blocked") {
    return "blocked";
  }
  const isAtWork = run !== null && !runStates.isFinal(run.status);
  return unit.status === "pending" || unit.status === "paused" || isAtWork ? "listening" : "stopped";
}

async function isClosed({ tx, goal }: Turn, unit: Unit): Promise<boolean> {
  if (goalStates.isFinal(goal.status)) {
    return true;
  }
  for (let above: Unit | null = unit; above; above = above.parentId ? await loadUnit(tx, above.parentId) : null) {
    // A team that is being planned anew no longer answers for its old children.
    if (unitStates.isFinal(above.status) || (above !== unit && above.kind !== "team")) {
      return true;
    }
  }
  const proposal = await undecidedProposal(tx, goal.rootId);
  return proposal !== null && isLanding(proposal);
}

async function isStale({ tx, goal }: Turn, { commit }: Incoming): Promise<boolean> {
  const current = { goalId: goal.id, commit, status: { notIn: ["superseded" as const, "rejected" as const] } };
  return commit !== undefined && (await tx.proposal.count({ where: current })) === 0;
}
