import { z } from "zod";
import { found, ReinsError } from "@/lib/base/errors";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { append, type Origin } from "@/lib/platform/events/log";
import type { Conflict, ConflictStatus, Proposal } from "@/prisma/generated/client";
import { placeOf } from "../proposal";
import type { ConflictDraft } from "./draft-conflict";
import { type ConflictEntry, conflictEntry } from "./schema";

export type LoadedConflict = Conflict & { proposal: Proposal };

const entryList = z.array(conflictEntry);

export async function loadConflict(reader: Reader, id: string): Promise<LoadedConflict> {
  return found(await reader.conflict.findUnique({ where: { id }, include: { proposal: true } }), "conflict", id);
}

export function entriesOf(conflict: Pick<Conflict, "entries">): ConflictEntry[] {
  return fromJson(entryList, conflict.entries);
}

export async function storeConflict(
  tx: Tx,
  proposal: Proposal,
  { entries, ...draft }: ConflictDraft,
  restartable: boolean,
): Promise<void> {
  const { id: proposalId, projectId } = proposal;
  await tx.conflict.create({
    data: { ...draft, restartable, status: "open", proposalId, projectId, entries: JSON.stringify(entries) },
  });
  append(tx, placeOf(proposal), {
    type: "conflict.status",
    data: { conflict_id: draft.id, status: "open", reason: null },
  });
}

export function requireOpen({ status, takenBy }: Conflict): void {
  if (status !== "open") {
    const who = takenBy ? `, as ${takenBy} chose` : "";
    throw new ReinsError("conflict", `This conflict is ${status}${who}. Only one way forward can be taken.`);
  }
}

export type Way = { status: ConflictStatus; by: Origin & { name: string }; notes: string | undefined; unitId?: string };

export async function takeWay(tx: Tx, conflict: LoadedConflict, { status, by, notes, unitId }: Way): Promise<void> {
  requireOpen(conflict);
  await tx.conflict.update({ where: { id: conflict.id, status: "open" }, data: { status, unitId, takenBy: by.name } });
  const data = { conflict_id: conflict.id, status, reason: notes?.trim() || null };
  append(tx, placeOf(conflict.proposal, by), { type: "conflict.status", data });
}
