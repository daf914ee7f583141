import { randomInt } from "node:crypto";
import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Reader } from "@/lib/platform/db/connection";
import { findRow } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { enqueue } from "@/lib/platform/jobs/enqueue";
import type { Agent, Draw, DrawOutcome } from "@/prisma/generated/client";
import { drawSettledJob } from "./jobs";
import { loadRevision, type Revision } from "./revisions";

const SERVING = ["id", "frozen", "revision", "stableRevision", "canaryId", "canaryRevision", "canaryPercent"] as const;

export type Serving = Pick<Agent, (typeof SERVING)[number]>;

export type Drawn = Pick<Draw, "id" | "releaseId" | "agentId" | "arm" | "percent">;

/** The revision that a piece of work gets, and the draw that chose it, if there was a choice. */
export type Route = { revision: Revision; draw?: Drawn };

export async function loadServing(reader: Reader, id: string): Promise<Serving> {
  return found(await findRow(reader, "Agent", { id }, SERVING), "agent", id);
}

export function frozenNotice(agentId: string): string {
  return `The agent "${agentId}" is frozen.`;
}

export async function refuseFrozen(reader: Reader, agentId: string): Promise<void> {
  if ((await loadServing(reader, agentId)).frozen) {
    throw new ReinsError("conflict", `${frozenNotice(agentId)} A release manager can unfreeze it.`);
  }
}

/** For work that is no sample. It keeps the revision that it has, unless that was rolled back. */
export async function keptRevision(reader: Reader, agent: Serving, hash: string | null = null): Promise<Revision> {
  const kept = hash === null ? null : await loadRevision(reader, agent.id, hash);
  return kept && !kept.rolledBack ? kept : loadRevision(reader, agent.id, agent.stableRevision ?? agent.revision);
}

/** For new work. Nothing that a caller gives has any say in it. */
export async function drawRoute(reader: Reader, agent: Serving): Promise<Route> {
  const { id: agentId, canaryId, canaryRevision, canaryPercent } = agent;
  if (canaryId === null || canaryPercent === null) {
    return { revision: await keptRevision(reader, agent) };
  }
  const arm = randomInt(100) < canaryPercent ? "canary" : "stable";
  return {
    revision: await keptRevision(reader, agent, arm === "canary" ? canaryRevision : null),
    draw: { id: newId("draw"), releaseId: canaryId, agentId, arm, percent: canaryPercent },
  };
}

/** Only the first outcome counts, so nothing that happens later can rewrite a sample. */
export async function settleDraw(tx: Tx, id: string | null, outcome: DrawOutcome): Promise<void> {
  if (id === null) {
    return;
  }
  for (const { agentId } of await tx.draw.updateManyAndReturn({ where: { id, outcome: null }, data: { outcome } })) {
    enqueue(tx, drawSettledJob, { drawId: id }, { queue: `canary:${agentId}` });
  }
}
