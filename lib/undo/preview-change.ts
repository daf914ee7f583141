import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { randomSecret, sha256 } from "@/lib/platform/secrets";
import type { ChangeAction } from "@/prisma/generated/client";
import { type ChangeWithSteps, loadChange, refuseIfHeld, type Step, whoActedOn } from "./change";
import { conflictsIn, reversed, valueAt } from "./edits";
import { openStep, readStep, toReading } from "./read-step";
import type { Plan, PreviewView, Reading } from "./schema";
import { actionsOf, stepsFor } from "./states";

const QUOTED_CHARS = 80;

type Look = { readings: Reading[]; plan: Plan };

export async function previewChange(id: string, action: ChangeAction): Promise<PreviewView> {
  const change = await loadChange(db(), id);
  await requireAction(change, action);
  const { readings, plan } = await (action === "reconcile" ? lookToReconcile(change) : lookToWrite(change, action));
  const token = randomSecret();
  const expiresAt = new Date(Date.now() + limits.previewMs);
  await transact(async (tx) => {
    await tx.preview.deleteMany({ where: { changeId: id, confirmedBy: null, expiresAt: { lt: new Date() } } });
    const pinned = { changeId: id, changeVersion: change.version, plan: JSON.stringify(plan) };
    await tx.preview.create({ data: { hash: sha256(token), action, expiresAt, ...pinned } });
  });
  return { token, action, expires_at: expiresAt.toISOString(), steps: readings };
}

async function requireAction(change: ChangeWithSteps, action: ChangeAction): Promise<void> {
  const actions = actionsOf(change);
  if (!actions.includes(action)) {
    const standing = change.dismissedBy === null ? change.status : `${change.status} and dismissed`;
    const next = actions.length > 0 ? `You can ${actions.join(" or ")} it.` : "Nothing can be done to it now.";
    const who = await whoActedOn(db(), change);
    throw new ReinsError(
      "conflict",
      `action: This change is ${standing}, so there is nothing to ${action}. ${next}${who}`,
    );
  }
}

async function lookToReconcile({ steps }: ChangeWithSteps): Promise<Look> {
  return { readings: await Promise.all(stepsFor("reconcile", steps).map(readStep)), plan: [] };
}

/** Reads every step before any is written, so that a conflict in the last one stops the first. */
export async function lookToWrite(change: ChangeWithSteps, action: ChangeAction): Promise<Look> {
  await refuseIfHeld(db(), change);
  const looks = await Promise.all(stepsFor(action, change.steps).map((step) => lookAt(step, action)));
  return { readings: looks.map(({ reading }) => reading), plan: looks.map(({ pin }) => pin) };
}

async function lookAt(step: Step, action: ChangeAction): Promise<{ reading: Reading; pin: Plan[number] }> {
  const open = await openStep(step);
  const { values, etag, mediaType } = await open.source.readVersion();
  const conflicts = conflictsIn(action === "undo" ? reversed(open.edits) : open.edits, values).map(
    ({ field, before }) =>
      field === null
        ? "the document's text differs"
        : `the field "${field}" is ${quote(valueAt(values, field))} where ${quote(before)} was expected`,
  );
  if (conflicts.length > 0) {
    throw new ReinsError(
      "conflict",
      `Someone else has edited resource "${step.resourceId}": ${conflicts.join("; ")}. To ${action} would overwrite that, so nothing was written. Prepare a new change from what it holds now.`,
    );
  }
  return { reading: toReading(open, values), pin: { position: step.position, etag, mediaType } };
}

function quote(json: string | null): string {
  return json !== null && json.length > QUOTED_CHARS
    ? `${json.slice(0, QUOTED_CHARS).toWellFormed()}…`
    : (json ?? "absent");
}
