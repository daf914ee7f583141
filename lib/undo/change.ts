import { z } from "zod";
import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { whoActed } from "@/lib/platform/events/last-act";
import { append, INSTANCE, type Origin } from "@/lib/platform/events/log";
import type { Change, ChangeStatus, ChangeStep, Prisma } from "@/prisma/generated/client";
import { type Edit, edit, type ReceiptOutcome } from "./schema";
import { changeStates, holding } from "./states";

/** A step without its edits, which can be megabytes. */
export type Step = Omit<ChangeStep, "edits">;

export type ChangeWithSteps = Change & { steps: Step[] };

export const withSteps = { steps: { orderBy: { position: "asc" }, omit: { edits: true } } } as const;

const editList = z.array(edit);

export async function loadChange(reader: Reader, id: string): Promise<ChangeWithSteps> {
  return found(await reader.change.findUnique({ where: { id }, include: withSteps }), "change", id);
}

export async function loadEdits(reader: Reader, { changeId, position }: Step): Promise<Edit[]> {
  const step = await reader.changeStep.findUnique({ where: { changeId_position: { changeId, position } } });
  return fromJson(editList, found(step, "change", changeId).edits);
}

export function announce(tx: Tx, { id, status, reason }: Change, by?: Origin): void {
  append(tx, { stream: INSTANCE, by }, { type: "change.status", data: { change_id: id, status, reason } });
}

export async function whoActedOn(reader: Reader, { id, dismissedBy }: Change): Promise<string> {
  return dismissedBy === null
    ? whoActed(reader, { stream: INSTANCE, mentioning: id })
    : ` ${dismissedBy} dismissed it.`;
}

type Move = { reason?: string | null; dismissedBy?: string | null; by?: Origin };

export async function moveChange(tx: Tx, change: Change, status: ChangeStatus, move: Move = {}): Promise<void> {
  const { id, version } = change;
  const { reason = null, dismissedBy = null, by } = move;
  changeStates.check(change.status, status);
  const { count } = await tx.change.updateMany({
    where: { id, version },
    data: { status, reason, dismissedBy, version: version + 1 },
  });
  if (count === 0) {
    throw new ReinsError("conflict", "Someone else has just acted on this change. Read it again.");
  }
  announce(tx, { ...change, status, reason }, by);
}

export async function markStep(tx: Tx, step: Step, data: Pick<Step, "status"> & Partial<Step>): Promise<void> {
  await tx.changeStep.updateMany({ where: { changeId: step.changeId, position: step.position }, data });
}

export type NewReceipt = Omit<Prisma.ReceiptCreateManyInput, "id" | "changeId" | "position"> & {
  outcome: ReceiptOutcome;
};

export async function addReceipt(tx: Tx, { changeId, position }: Step, receipt: NewReceipt): Promise<void> {
  await tx.receipt.create({ data: { id: newId("receipt"), changeId, position, ...receipt } });
}

/** Another change that is writing, or may have written, to an address that this one names. */
export function holderOf(reader: Reader, { id, steps }: ChangeWithSteps): Promise<Change | null> {
  const overlaps = { some: { url: { in: steps.map(({ url }) => url) } } };
  return reader.change.findFirst({ where: { id: { not: id }, status: { in: holding }, steps: overlaps } });
}

export async function refuseIfHeld(reader: Reader, change: ChangeWithSteps): Promise<void> {
  const holder = await holderOf(reader, change);
  if (holder) {
    const advice = holder.status === "running" ? "is running. Wait for it" : "needs review. Reconcile it first";
    throw new ReinsError(
      "conflict",
      `This change is held: "${holder.title}" (${holder.id}) shares a resource with it and ${advice}.`,
    );
  }
}
