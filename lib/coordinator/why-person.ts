import type { Draft } from "@/lib/proposals/draft-proposal";
import type { Unit } from "@/prisma/generated/client";
import type { Turn } from "./turn";

export const AWAITS_PICK = "It is a fork, and lands only if a person picks it as the winner.";

/** Why no agent may approve this work, whatever the policy. */
export async function whyPerson(turn: Turn, unit: Unit, { flags }: Draft): Promise<string | null> {
  const flag = flags.find(({ kind }) => kind === "secret" || kind === "protected_path" || kind === "conflict_markers");
  if (flag || unit.asIs) {
    return flag?.message ?? "A person asked to review the work as it is.";
  }
  if (unit.rivalOf !== null) {
    return AWAITS_PICK;
  }
  return (await idleReconciler(turn, unit)) ?? (await leftOverWork(turn, unit)) ?? (await agentAlarm(turn, unit));
}

async function idleReconciler({ tx }: Turn, { id, forkedFrom, runId }: Unit): Promise<string | null> {
  if (forkedFrom === null || runId === null) {
    return null;
  }
  const conflict = await tx.conflict.findFirst({ where: { unitId: id }, orderBy: { id: "desc" } });
  const isIdle = conflict && (await tx.run.count({ where: { id: runId, headCommit: conflict.markedCommit } })) > 0;
  return isIdle ? "The reconciler changed no file, so each conflict stands as git left it." : null;
}

async function leftOverWork({ tx }: Turn, unit: Unit): Promise<string | null> {
  if (unit.kind !== "team") {
    return null;
  }
  const cancelled = await tx.unit.findMany({ where: { parentId: unit.id, status: "cancelled" }, select: { id: true } });
  const kept = await tx.proposal.findFirst({
    where: { unitId: { in: cancelled.map(({ id }) => id) }, status: "applied" },
    select: { title: true },
  });
  return (
    kept &&
    `"${kept.title}" was cancelled after its first work had been accepted, and that work is still in this change.`
  );
}

async function agentAlarm({ tx, goal }: Turn, unit: Unit): Promise<string | null> {
  const where = { goalId: goal.id, source: "agent", severity: "blocking" };
  const isRaised = unit.parentId === null && (await tx.signal.count({ where })) > 0;
  return isRaised ? "An agent raised a blocking signal during this goal." : null;
}
