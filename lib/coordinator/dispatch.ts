import type { Revision } from "@/lib/agents/revisions";
import { drawRoute, frozenNotice, keptRevision, loadServing, type Route, type Serving } from "@/lib/agents/routing";
import { variantOf } from "@/lib/agents/variants";
import { isReinsError } from "@/lib/base/errors";
import { llmOf } from "@/lib/goals/forks";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { resendNotes } from "@/lib/runs/notes";
import type { Unit } from "@/prisma/generated/client";
import { briefFor } from "./briefs";
import { startRun } from "./start-run";
import type { Turn } from "./turn";

/** `kept` is the revision that the unit holds on to, of which `revision` may be a variant. */
type Staffed = Route & { kept: Revision };

/** Starts a pending unit's next run, or else says why it cannot start. Returns whether it started. */
export async function dispatch(turn: Turn, unit: Unit): Promise<boolean> {
  const { tx } = turn;
  let staffed: Staffed;
  try {
    const agent = await loadServing(tx, unit.agentId ?? "");
    if (agent.frozen) {
      await moveUnit(tx, unit, "paused", { waitsFor: "unfreeze", reason: frozenNotice(agent.id) });
      return false;
    }
    staffed = await staff(turn, unit, agent);
  } catch (error) {
    if (!isReinsError(error)) {
      throw error;
    }
    // An agent can be removed while a goal still names it.
    const cause = error.code === "not_found" ? `The agent "${unit.agentId}" no longer exists.` : error.message;
    await moveUnit(tx, unit, "blocked", { waitsFor: "person", reason: `${cause} Retry with another.` });
    return false;
  }
  await begin(turn, unit, staffed);
  return true;
}

/** A person chose what a fork runs on, so it is no sample. Any other unit draws once, and again only after a rollback. */
async function staff({ tx, goal }: Turn, unit: Unit, agent: Serving): Promise<Staffed> {
  const isFork = unit.forkReason !== null && unit.forkReason !== "reconcile";
  const own = isFork || unit.revision !== null ? await keptRevision(tx, agent, unit.revision) : null;
  const route = own && (isFork || own.hash === unit.revision) ? { revision: own } : await drawRoute(tx, agent);
  const choice = llmOf(unit);
  const revision = choice ? await variantOf(tx, route.revision, choice, goal.ownerId) : route.revision;
  return { ...route, revision, kept: route.revision };
}

async function begin(turn: Turn, unit: Unit, { kept, ...route }: Staffed): Promise<void> {
  const { tx } = turn;
  const continues =
    unit.runId && !unit.fresh ? await tx.run.findUniqueOrThrow({ where: { id: unit.runId } }) : undefined;
  if (unit.fresh) {
    await resendNotes(tx, unit.id);
  }
  const isPlanner = unit.kind === "plan";
  const baseCommit = await baseFor(turn, unit);
  const run = await startRun(turn, unit, {
    ...route,
    role: isPlanner ? "planner" : "worker",
    input: continues?.input ?? (await briefFor(turn, unit, route.revision.definition)),
    ...(isPlanner ? { baseCommit: unit.headCommit ?? baseCommit } : { baseCommit, files: unit.headCommit }),
    continues,
    parentStepId: unit.fresh ? null : unit.forkStepId,
  });
  await moveUnit(tx, unit, "running", {
    runId: run.id,
    revision: kept.hash,
    drawId: route.draw?.id,
    baseCommit,
    headCommit: isPlanner ? unit.headCommit : null,
    attempts: Math.max(1, unit.attempts),
    fresh: false,
    asIs: false,
  });
}

/** A child with no base takes its parent's staging, which holds all that has been accepted, its dependencies' files included. */
async function baseFor({ tx, goal }: Turn, unit: Unit): Promise<string | null> {
  if (unit.baseCommit !== null || unit.parentId === null || goal.projectId === null) {
    return unit.baseCommit;
  }
  return (await loadUnit(tx, unit.parentId)).headCommit;
}
