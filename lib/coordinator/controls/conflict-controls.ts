import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { clip } from "@/lib/base/text";
import { settingsOf } from "@/lib/goals/goal";
import { loadUnit, moveUnit } from "@/lib/goals/units";
import { db } from "@/lib/platform/db/connection";
import type { Tx } from "@/lib/platform/db/transact";
import { append } from "@/lib/platform/events/log";
import { loadProject } from "@/lib/projects/project";
import { entriesOf, type LoadedConflict, loadConflict, requireOpen, takeWay } from "@/lib/proposals/conflicts/conflict";
import { resolveFiles } from "@/lib/proposals/conflicts/resolve-files";
import type { Resolution } from "@/lib/proposals/conflicts/schema";
import { draftProposal } from "@/lib/proposals/draft-proposal";
import { moveProposal, runIdsOf } from "@/lib/proposals/proposal";
import type { Unit } from "@/prisma/generated/client";
import { DATA_WARNING, paragraphs, untrusted } from "../briefs";
import { completeUnit } from "../finish-unit";
import { takePlace } from "../forks/take-place";
import { approvalBy, approve } from "../landing-queue";
import { submitDraft } from "../propose";
import { steer } from "../steering/steer";
import { withdrawWork } from "../stop-unit";
import { type Turn, takeTurn } from "../turn";
import { requireOtherApprover } from "./other-approver";
import { tipFor } from "./unit-controls";

export type Choice = { id: string; notes?: string | undefined };

const DIFF_CHARS = 50_000;

async function turnOnConflict(
  actor: Actor,
  id: string,
  act: (turn: Turn, conflict: LoadedConflict, loser: Unit) => Promise<void>,
): Promise<void> {
  await takeTurn((await loadConflict(db(), id)).proposal.goalId, actor, async (turn) => {
    const conflict = await loadConflict(turn.tx, id);
    await act(turn, conflict, await loadUnit(turn.tx, conflict.proposal.unitId));
  });
}

function reconcilingPrompt(conflict: LoadedConflict, loser: Unit, notes: string | undefined): string {
  const paths = entriesOf(conflict).map(({ path }) => `- ${JSON.stringify(path)}`);
  return paragraphs(
    loser.prompt,
    "That work was done, but it conflicts with newer work on its branch. Your files hold git's merge of the two. Settle these, so that both changes keep their purpose and no conflict marker is left:",
    clip(paths.join("\n"), DIFF_CHARS),
    "Not every conflict has markers. A binary file holds only the branch's version, a file that one side deleted is still there, and a file named NAME~COMMIT lost its name to a folder or a link, and must not keep that one.",
    notes?.trim() ? `A person's notes:\n\n${notes}` : "",
    DATA_WARNING,
    untrusted("the proposed change", clip(conflict.proposal.excerpt, DIFF_CHARS)),
    untrusted("the branch's change to the same files", clip(conflict.excerpt, DIFF_CHARS)),
  );
}

/** A new unit takes the loser's place in the graph, and starts from the marked merge. */
export function reconcile(actor: Actor, { id, notes }: Choice): Promise<void> {
  return turnOnConflict(actor, id, async (turn, conflict, loser) => {
    const { tx, goal } = turn;
    const unitId = newId("unit");
    await takeWay(tx, conflict, { status: "reconciling", by: actor, notes, unitId });
    await withdrawWork(turn, loser, "superseded");
    await moveUnit(tx, loser, "superseded", { reason: "A new unit reconciles its work." }, actor);
    const { reconciler_agent_id, worker_agent_id } = settingsOf(goal, loser);
    const { goalId, parentId, depth, settings, maxCostMicros, maxDurationMs } = loser;
    const { status, reason } = await tx.unit.create({
      data: {
        ...{ id: unitId, goalId, parentId, depth, settings, maxCostMicros, maxDurationMs },
        status: "pending",
        kind: "task",
        forkedFrom: loser.id,
        forkReason: "reconcile",
        constraint: loser.constraint,
        key: `${loser.key}-reconciled`,
        title: `Reconcile: ${loser.title}`,
        prompt: reconcilingPrompt(conflict, loser, notes),
        agentId: reconciler_agent_id ?? worker_agent_id ?? (loser.kind === "task" ? loser.agentId : null),
        baseCommit: conflict.tip,
        headCommit: conflict.markedCommit,
        startsAtMs: loser.startsAtMs + loser.workedMs,
        ...(reconciler_agent_id
          ? {}
          : { waitsFor: "person", reason: "No reconciler agent is set, so it waits to be started." }),
      },
    });
    append(tx, { stream: goalId, unitId, by: actor }, { type: "unit.status", data: { status, reason } });
    await takePlace(turn, loser, unitId);
  });
}

/** Rejects the loser, and does its work again from the branch as it is now. */
export async function restart(actor: Actor, { id, notes }: Choice): Promise<void> {
  const tip = await tipFor((await loadConflict(db(), id)).proposal.unitId);
  await turnOnConflict(actor, id, async (turn, conflict, loser) => {
    const { tx } = turn;
    await takeWay(tx, conflict, { status: "restarted", by: actor, notes });
    await tx.conflict.updateMany({ where: { unitId: loser.id }, data: { status: "restarted" } });
    await withdrawWork(turn, loser, "rejected");
    const baseCommit = tip ?? (await loadUnit(tx, loser.parentId ?? "")).headCommit;
    const clean = await tx.unit.update({
      where: { id: loser.id },
      data: { ...(await firstTask(tx, loser)), baseCommit, headCommit: loser.kind === "team" ? baseCommit : null },
    });
    const subjects = await takeBackWork(tx, clean);
    if (subjects.length === 0) {
      throw new ReinsError(
        "conflict",
        "No agent wrote this change, so it cannot be restarted. Reconcile it or resolve it.",
      );
    }
    const feedback = notes?.trim() || "Restarted after a conflict.";
    await steer(turn, {
      source: "human",
      severity: "request_changes",
      subjects,
      feedback,
      reset: "asked",
      silent: !notes?.trim(),
    });
  });
}

/** A reconciliation that starts over does the task that it came from, since the merge that it was to settle is gone. */
async function firstTask(tx: Tx, unit: Unit): Promise<Pick<Unit, "title" | "prompt" | "agentId" | "revision" | "llm">> {
  const origin = unit.forkedFrom ? await loadUnit(tx, unit.forkedFrom) : null;
  const { title, prompt, agentId, revision, llm } = unit;
  const first = origin?.kind === "task" ? await firstTask(tx, origin) : null;
  return first && unit.forkReason === "reconcile"
    ? first
    : { title, prompt: first?.prompt ?? prompt, agentId, revision, llm };
}

/** The tasks that made a unit's work. Their accepted proposals no longer count. */
async function takeBackWork(tx: Tx, unit: Unit): Promise<Unit[]> {
  if (unit.kind !== "team") {
    return [unit];
  }
  const tasks: Unit[] = [];
  for (const child of await tx.unit.findMany({ where: { parentId: unit.id }, orderBy: { id: "asc" } })) {
    for (const accepted of await tx.proposal.findMany({ where: { unitId: child.id, status: "applied" } })) {
      await moveProposal(tx, accepted, "reverted", { reason: "Its team was restarted." });
    }
    tasks.push(...(child.status === "done" && child.rivalOf === null ? await takeBackWork(tx, child) : []));
  }
  return tasks;
}

/** A person's resolution is their approval. It takes its turn in the queue, where the required checks run on it. */
export async function resolve(actor: Actor, { id, notes, files }: Choice & { files: Resolution[] }): Promise<void> {
  const seen = await loadConflict(db(), id);
  requireOpen(seen);
  const { title, summary, projectId } = seen.proposal;
  const work = {
    title,
    summary: paragraphs(summary, `Conflicts resolved by ${actor.name}.`, notes ?? ""),
    date: new Date(),
  };
  const draft = await draftProposal(await loadProject(db(), projectId), {
    ...work,
    baseCommit: seen.tip,
    headCommit: await resolveFiles(seen, files),
  });
  const conflicted = new Set(entriesOf(seen).map(({ path }) => path));
  const marked = draft?.flags.find(({ kind, path }) => kind === "conflict_markers" && conflicted.has(path));
  if (marked) {
    throw new ReinsError("invalid_input", `files: ${marked.message} Remove them.`);
  }
  await turnOnConflict(actor, id, async (turn, conflict, loser) => {
    await requireOtherApprover(turn, actor);
    await takeWay(turn.tx, conflict, { status: "resolved", by: actor, notes });
    await withdrawWork(turn, loser, "superseded");
    const unit = await moveUnit(
      turn.tx,
      loser,
      "running",
      { baseCommit: conflict.tip, headCommit: draft?.commit ?? conflict.tip },
      actor,
    );
    if (draft) {
      await approve(turn, unit, await submitDraft(turn, unit, draft, runIdsOf(conflict.proposal)), approvalBy(actor));
    } else {
      await completeUnit(turn, unit, { reason: "The branch's side was kept throughout, so nothing landed." });
    }
  });
}
