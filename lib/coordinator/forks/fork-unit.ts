import type { Actor } from "@/lib/access/actor";
import { requireAgents } from "@/lib/agents/revisions";
import { keptRevision, loadServing, refuseFrozen } from "@/lib/agents/routing";
import { checkChoice } from "@/lib/agents/variants";
import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import type { Variation } from "@/lib/goals/experiment";
import { forkNumber, holderOf, labelOf, llmOf, openRivals } from "@/lib/goals/forks";
import { reopenGoal } from "@/lib/goals/goal";
import { tightenToProject } from "@/lib/goals/looser-settings";
import { goalStates } from "@/lib/goals/states";
import { dependencyIds, loadUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { maskSecrets } from "@/lib/platform/masking";
import { loadHistory } from "@/lib/runs/history";
import { GO_ON } from "@/lib/runs/notes";
import type { Unit } from "@/prisma/generated/client";
import { paragraphs } from "../briefs";
import { stopUnit } from "../stop-unit";
import { type Turn, takeTurn } from "../turn";
import { type StartingPoint, startingPoint } from "./starting-point";
import { takePlace } from "./take-place";

export type ForkRequest = Variation & { id: string; from?: string | undefined };

type Staff = Pick<Unit, "revision" | "llm"> & { agentId: string };
type Place = Pick<Unit, "key" | "title" | "rivalOf" | "startsAtMs">;

/** Makes a sibling of a unit. Only a redirect touches the original, which it replaces. */
export async function forkUnit(actor: Actor, { id, ...request }: ForkRequest): Promise<Unit> {
  return takeTurn((await loadUnit(db(), id)).goalId, actor, async (turn) => {
    const { tx, goal } = turn;
    const origin = await loadUnit(tx, id);
    if (origin.kind !== "task") {
      throw new ReinsError("conflict", `This unit is of kind ${origin.kind}, and only a task can be forked.`);
    }
    const fork = await addFork(turn, origin, request);
    if (fork.forkReason === "redirect") {
      await takePlace(turn, origin, fork.id);
      await stopUnit(turn, origin, "superseded", `${actor.name} redirected it.`);
    }
    if (goalStates.isFinal(goal.status)) {
      turn.goal = await reopenGoal(tx, await tightenToProject(tx, actor, goal), actor);
    }
    return fork;
  });
}

async function addFork({ tx, by }: Turn, origin: Unit, request: Omit<ForkRequest, "id">): Promise<Unit> {
  const point = await startingPoint(tx, origin, request);
  const staff = await staffFor(tx, origin, request);
  const { goalId, parentId, depth, prompt, settings, maxCostMicros, maxDurationMs, unmet } = origin;
  const fork = await tx.unit.create({
    data: {
      ...{ id: newId("unit"), goalId, parentId, depth, prompt, settings, maxCostMicros, maxDurationMs, unmet },
      ...point,
      ...staff,
      ...(await placeFor(tx, origin, point, request)),
      status: "pending",
      kind: "task",
      forkedFrom: origin.id,
      assigneeId: origin.assigneeId,
      constraint: maskSecrets(paragraphs(origin.constraint ?? "", request.constraint ?? "")) || null,
    },
  });
  const dependencies = await dependencyIds(tx, [origin.id]);
  await tx.dependency.createMany({ data: dependencies.map((dependsOnId) => ({ unitId: fork.id, dependsOnId })) });
  await handOverNotes(tx, origin, fork, request.constraint);
  append(
    tx,
    { stream: goalId, unitId: fork.id, by },
    {
      type: "unit.forked",
      data: {
        from_unit_id: origin.id,
        reason: point.forkReason,
        step_id: point.forkStepId,
        constraint: request.constraint ?? null,
        agent_id: staff.agentId,
        model: llmOf(fork)?.model ?? null,
      },
    },
  );
  return fork;
}

/** With the same agent a fork has the original's revision too, so that only what was asked for differs. */
async function staffFor(tx: Tx, origin: Unit, { agent_id, llm }: Variation): Promise<Staff> {
  const agentId = agent_id ?? origin.agentId ?? "";
  await requireAgents(tx, { agent_id: agentId });
  await refuseFrozen(tx, agentId);
  const isSame = agentId === origin.agentId;
  const revision = await keptRevision(tx, await loadServing(tx, agentId), isSame ? origin.revision : null);
  const inherited = isSame ? llmOf(origin) : null;
  const choice = llm ? { provider: inherited?.provider, ...llm } : inherited;
  if (choice) {
    await checkChoice(tx, revision, choice, "llm");
  }
  return { agentId, revision: revision.hash, llm: choice && JSON.stringify(choice) };
}

async function placeFor(tx: Tx, origin: Unit, { forkReason }: StartingPoint, variation: Variation): Promise<Place> {
  const { key, title, rivalOf, startsAtMs } = origin;
  if (forkReason === "redirect") {
    return { key, title, rivalOf, startsAtMs: startsAtMs + origin.workedMs };
  }
  const holder = await holderOf(tx, origin);
  if ((await openRivals(tx, holder.id)).length >= limits.forksPerExperiment) {
    throw new ReinsError(
      "conflict",
      `This work has the limit of ${limits.forksPerExperiment} open forks. Pick a winner, or cancel one.`,
    );
  }
  const rivals = await tx.unit.findMany({ where: { rivalOf: holder.id }, select: { key: true } });
  const number = Math.max(...[holder, ...rivals].map((one) => forkNumber(one.key))) + 1;
  const label = labelOf(variation) ?? `fork ${number}`;
  return {
    key: origin.parentId === null ? `fork-${number}` : `${holder.key}-fork-${number}`,
    title: origin.parentId === null ? (labelOf(variation) ?? `Fork ${number}`) : `${holder.title} (${label})`,
    rivalOf: holder.id,
    startsAtMs,
  };
}

/** Feedback that the fork's conversation holds is kept as delivered, so that a fresh start would get it again. */
async function handOverNotes(tx: Tx, origin: Unit, fork: Unit, constraint: string | undefined): Promise<void> {
  const steps = (await loadHistory(tx, { id: fork.id, parentStepId: fork.forkStepId })).map(({ content }) => content);
  const heard = steps.flatMap((step) => (step.kind === "input" && step.origin === "feedback" ? step.text : []));
  const waiting =
    fork.forkReason === "redirect"
      ? await tx.note.findMany({ where: { unitId: origin.id, delivered: false }, orderBy: { id: "asc" } })
      : [];
  const unheard = waiting.map(({ text }) => text);
  if (constraint !== undefined && steps.length > 0) {
    unheard.push(`A person has added a constraint. Keep to it from here on:\n\n${maskSecrets(constraint)}`);
  }
  if (unheard.length === 0 && steps.findLast(({ kind }) => kind !== "failure")?.kind === "reply") {
    unheard.push(GO_ON);
  }
  const notes = [...heard, ...unheard].map((text, index) => ({ text, delivered: index < heard.length }));
  await tx.note.createMany({ data: notes.map((note) => ({ ...note, id: newId("note"), unitId: fork.id })) });
}
