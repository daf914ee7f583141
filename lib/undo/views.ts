import { db } from "@/lib/platform/db/connection";
import type { Receipt, Resource } from "@/prisma/generated/client";
import { type ChangeWithSteps, holderOf, loadChange, loadEdits, type Step } from "./change";
import { valueAt } from "./edits";
import { fieldsOf } from "./resource";
import {
  type ChangeSummary,
  type ChangeView,
  type ReceiptView,
  type ResourceContent,
  type ResourceView,
  receiptOutcome,
} from "./schema";
import { Source } from "./source";
import { actionsOf } from "./states";

export function toResourceView(row: Resource): ResourceView {
  return {
    id: row.id,
    kind: row.kind,
    url: row.url,
    fields: fieldsOf(row),
    username: row.username,
    has_token: row.token !== null,
    allow_private_host: row.allowPrivateHost,
    sample: row.sampleText !== null,
    created_at: row.createdAt.toISOString(),
  };
}

export async function readContent(resource: Resource, signal?: AbortSignal): Promise<ResourceContent> {
  const { values } = await new Source(resource, signal).read();
  const fields = resource.kind === "json_record" ? fieldsOf(resource) : [null];
  return { values: fields.map((field) => ({ field, value: valueAt(values, field) })) };
}

function toStepSummary({ position, resourceId, url, status }: Step): ChangeSummary["steps"][number] {
  return { position, resource_id: resourceId, url, status };
}

export function toSummary(change: ChangeWithSteps): ChangeSummary {
  return {
    id: change.id,
    title: change.title,
    status: change.status,
    reason: change.reason,
    actions: actionsOf(change),
    steps: change.steps.map(toStepSummary),
    prepared_by: change.preparedBy,
    dismissed_by: change.dismissedBy,
    run_id: change.runId,
    goal_id: change.goalId,
    scripted: change.scripted,
    created_at: change.createdAt.toISOString(),
  };
}

function toReceiptView(row: Receipt): ReceiptView {
  return {
    id: row.id,
    position: row.position,
    action: row.action,
    outcome: receiptOutcome.parse(row.outcome),
    detail: row.detail,
    http_status: row.httpStatus,
    etag_before: row.etagBefore,
    etag_after: row.etagAfter,
    confirmed_by: row.confirmedBy,
    created_at: row.createdAt.toISOString(),
  };
}

export async function showChange(id: string): Promise<ChangeView> {
  const change = await loadChange(db(), id);
  const summary = toSummary(change);
  const steps = change.steps.map(async (step) => ({ ...toStepSummary(step), edits: await loadEdits(db(), step) }));
  const receipts = await db().receipt.findMany({ where: { changeId: id }, orderBy: { id: "asc" } });
  const holder = summary.actions.some((action) => action !== "reconcile") ? await holderOf(db(), change) : null;
  return {
    ...summary,
    steps: await Promise.all(steps),
    receipts: receipts.map(toReceiptView),
    held_by: holder && { id: holder.id, title: holder.title, status: holder.status },
  };
}
