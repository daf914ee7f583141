import { newId } from "@/lib/base/ids";
import type { Reader } from "@/lib/platform/db/connection";
import { findRows } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import type { Note, Run } from "@/prisma/generated/client";
import type { RunSession } from "./session";
import { isOwnWork } from "./states";

/** A provider needs a person's turn after a reply, even when there is nothing new to say. */
export const GO_ON = "Go on from where you stopped, and finish the task.";

/** Leaves feedback for a unit's agent. The run under way, or else the next one, reads it once. */
export async function leaveNote(tx: Tx, unitId: string, text: string): Promise<void> {
  await tx.note.create({ data: { id: newId("note"), unitId, text } });
}

/** A run that starts without the old conversation needs all the feedback again. */
export async function resendNotes(tx: Tx, unitId: string): Promise<void> {
  await tx.note.updateMany({ where: { unitId }, data: { delivered: false } });
}

export async function waitingNotes(reader: Reader, { unitId, role }: Run): Promise<Note[]> {
  if (unitId === null || !isOwnWork(role)) {
    return [];
  }
  return findRows(reader, "Note", { unitId, delivered: false }, { orderBy: "id" });
}

export function deliverNotes(session: RunSession, notes: Note[]): Promise<void> {
  return session.record(async (tx) => {
    await tx.note.updateMany({ where: { id: { in: notes.map((note) => note.id) } }, data: { delivered: true } });
    return notes.map(({ text }) => ({ kind: "input", origin: "feedback", text }));
  });
}
