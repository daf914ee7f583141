/*
 * A confirmed preview gets one attempt. Each step is stored as `writing` before its request leaves, and gets its
 * receipt after. If the job runs again, as it does after a crash, it sends nothing: it calls a step that was left
 * `writing` uncertain, and hands the change back to a person.
 */
import { isReinsError, ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { maskSecrets } from "@/lib/platform/masking";
import type { ChangeStepStatus, Preview } from "@/prisma/generated/client";
import { addReceipt, type ChangeWithSteps, loadChange, markStep, moveChange, type Step } from "./change";
import { matchOf, reversed } from "./edits";
import { openStep } from "./read-step";
import { type Match, plan } from "./schema";
import { statusOf, stepsFor } from "./states";
import { type Finding, writeStep } from "./write-step";

const CUT_OFF = "Reins stopped in the middle of the write, which may or may not have been made.";

const reconciled: Record<Match, string> = {
  before: "The source matches the state before the change.",
  after: "The source matches the state after the change.",
  neither: "The source matches neither the state before the change nor the state after it.",
};

export async function carryOut({ hash }: { hash: string }, stop: AbortSignal): Promise<void> {
  const preview = await db().preview.findUnique({ where: { hash } });
  const change = preview && (await loadChange(db(), preview.changeId));
  if (!(preview && change && isUnderWay(change, preview))) {
    return;
  }
  const first = { hash, started: false, expiresAt: { gt: new Date() } };
  const { count } = await transact((tx) => tx.preview.updateMany({ where: first, data: { started: true } }));
  const reason = count === 1 ? await takeSteps(change, preview, stop) : "Reins stopped before it had finished.";
  await fenced(preview, (tx, latest) => finish(tx, latest, preview, reason));
}

/** Confirming moved the change on by one version, and finishing moves it again. */
function isUnderWay(change: ChangeWithSteps, preview: Preview): boolean {
  return change.version === preview.changeVersion + 1;
}

function fenced(preview: Preview, work: (tx: Tx, change: ChangeWithSteps) => Promise<void>): Promise<void> {
  return transact(async (tx) => {
    const change = await loadChange(tx, preview.changeId);
    if (!isUnderWay(change, preview)) {
      throw new Error("Another worker has finished this execution.");
    }
    await work(tx, change);
  });
}

/** Answers why it stopped short, if it did. */
async function takeSteps(change: ChangeWithSteps, preview: Preview, stop: AbortSignal): Promise<string | null> {
  for (const step of stepsFor(preview.action, change.steps)) {
    stop.throwIfAborted();
    const take = preview.action === "reconcile" ? reconcile : write;
    const trouble = await take(step, preview, stop).catch((error: unknown) => {
      if (!isReinsError(error)) {
        throw error;
      }
      return error.message;
    });
    if (trouble !== null) {
      return maskSecrets(`Step ${step.position}, ${step.resourceId}: ${trouble}`);
    }
  }
  return null;
}

async function write(step: Step, preview: Preview, stop: AbortSignal): Promise<string | null> {
  const { action } = preview;
  const shown = fromJson(plan, preview.plan).find(({ position }) => position === step.position);
  if (!shown) {
    throw new ReinsError("conflict", "It was not in the preview.");
  }
  const { source, edits } = await openStep(step, stop);
  await fenced(preview, (tx) => markStep(tx, step, { status: "writing", action }));
  const finding = await writeStep(source, action === "undo" ? reversed(edits) : edits, shown);
  stop.throwIfAborted();
  const written = action === "undo" ? "undone" : "applied";
  const notWritten = finding.outcome === "uncertain" ? "uncertain" : step.status;
  await fenced(preview, (tx) =>
    record(tx, step, finding.outcome === "written" ? written : notWritten, preview, finding),
  );
  return finding.outcome === "written" ? null : finding.detail;
}

async function reconcile(step: Step, preview: Preview, stop: AbortSignal): Promise<string | null> {
  const { source, edits } = await openStep(step, stop);
  const { values, etag } = await source.read();
  const match = matchOf(edits, values);
  const before = step.action === "undo" ? "undone" : "pending";
  const status = ({ before, after: "applied", neither: "uncertain" } as const)[match];
  const finding: Finding = { outcome: `matches_${match}`, detail: reconciled[match], etagAfter: etag };
  await fenced(preview, (tx) => record(tx, step, status, preview, finding));
  return match === "neither" ? finding.detail : null;
}

async function record(tx: Tx, step: Step, status: ChangeStepStatus, preview: Preview, finding: Finding): Promise<void> {
  const { action, confirmedBy } = preview;
  await markStep(tx, step, { status });
  await addReceipt(tx, step, {
    ...finding,
    detail: maskSecrets(finding.detail),
    action,
    confirmedBy: confirmedBy ?? "",
  });
}

async function finish(tx: Tx, change: ChangeWithSteps, preview: Preview, reason: string | null): Promise<void> {
  const cutOff = change.steps.find((step) => step.status === "writing");
  if (cutOff) {
    await record(tx, cutOff, "uncertain", preview, { outcome: "uncertain", detail: CUT_OFF });
  }
  const why = cutOff ? `Step ${cutOff.position}, ${cutOff.resourceId}: ${CUT_OFF}` : reason;
  await moveChange(tx, change, statusOf(change.steps), { reason: why, dismissedBy: await dismisserOf(tx, change) });
}

/** Once all that can be undone of a dismissed change is undone, it needs nobody, and stays out of the inbox. */
async function dismisserOf(tx: Tx, { id, steps }: ChangeWithSteps): Promise<string | null> {
  if (statusOf(steps) !== "partial" || stepsFor("undo", steps).length > 0) {
    return null;
  }
  const receipt = await tx.receipt.findFirst({
    where: { changeId: id, outcome: "abandoned" },
    orderBy: { id: "desc" },
  });
  return receipt?.confirmedBy ?? null;
}
