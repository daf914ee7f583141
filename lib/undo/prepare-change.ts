import { messageOf, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { didYouMean } from "@/lib/base/issues";
import { formatBytes, limits } from "@/lib/base/limits";
import { byteLength } from "@/lib/base/text";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import type { Origin } from "@/lib/platform/events/log";
import type { Change, Resource } from "@/prisma/generated/client";
import { announce } from "./change";
import { isSame, valueAt } from "./edits";
import { fieldTexts, parseObject } from "./exact-json";
import { fieldsOf, loadResource } from "./resource";
import type { Edit, NewChange, NewStep } from "./schema";
import { Source } from "./source";

export type DraftStep = { resourceId: string; url: string; edits: Edit[] };

export type Draft = { title: string; steps: DraftStep[] };

export type Author = Pick<Change, "preparedBy"> & Partial<Pick<Change, "runId" | "runKey" | "goalId" | "scripted">>;

type Wanted = Omit<Edit, "before">;

/** Reads each resource for its state before. It stores nothing and writes nothing. */
export async function draftChange({ title, steps }: NewChange, signal?: AbortSignal): Promise<Draft> {
  const asked: { at: string; resource: Resource; wanted: Wanted[] }[] = [];
  for (const [index, step] of steps.entries()) {
    const at = `steps[${index}]`;
    const resource = await loadResource(db(), step.resource_id);
    if (asked.some((earlier) => earlier.resource.url === resource.url)) {
      throw refusal(`${at}.resource_id`, "An earlier step changes the same resource. Make one step of the two.");
    }
    // Removing the sample removes its changes, which must take no record of a real write with them.
    if (resource.sampleText !== null && steps.length > 1) {
      throw refusal(`${at}.resource_id`, "The sample's document takes a change of its own. Leave it out of this one.");
    }
    const wanted = resource.kind === "json_record" ? wantedFields(at, step, resource) : wantedText(at, step);
    asked.push({ at, resource, wanted });
  }
  const drafts = asked.map(({ at, resource, wanted }) => draftStep(at, resource, wanted, signal));
  return { title, steps: await Promise.all(drafts) };
}

export function storeChange({ title, steps }: Draft, author: Author, by?: Origin): Promise<Change> {
  const rows = steps.map(({ edits, ...step }, index) => ({
    ...step,
    position: index + 1,
    status: "pending" as const,
    edits: JSON.stringify(edits),
  }));
  return transact(async (tx) => {
    const change = await tx.change.create({
      data: { id: newId("change"), status: "draft", title, ...author, steps: { create: rows } },
    });
    announce(tx, change, by);
    return change;
  });
}

function refusal(field: string, message: string): ReinsError {
  return new ReinsError("invalid_input", `${field}: ${message}`);
}

function wantedText(at: string, { resource_id, text, fields, remove }: NewStep): Wanted[] {
  if (text === undefined || fields !== undefined || remove !== undefined) {
    throw refusal(`${at}.text`, `Resource "${resource_id}" is a document. Give its whole new text, and no fields.`);
  }
  return [{ field: null, after: text }];
}

function wantedFields(at: string, { text, fields = {}, remove = [] }: NewStep, resource: Resource): Wanted[] {
  if (text !== undefined) {
    throw refusal(`${at}.text`, `Resource "${resource.id}" is a record. Give fields in place of text.`);
  }
  const values = readFields(`${at}.fields`, fields);
  const allowed = fieldsOf(resource);
  const named = [...values.keys(), ...new Set(remove)];
  const stranger = named.find((field) => !allowed.includes(field))?.slice(0, limits.titleLength);
  if (stranger !== undefined) {
    const hint = didYouMean(stranger, allowed) || ` It covers ${allowed.join(", ")}.`;
    throw refusal(`${at}.fields`, `Resource "${resource.id}" does not cover the field "${stranger}".${hint}`);
  }
  const both = remove.find((field) => values.has(field));
  if (both !== undefined) {
    throw refusal(`${at}.remove`, `The field "${both}" is also set. Set it or remove it.`);
  }
  return named.map((field) => ({ field, after: values.get(field) ?? null }));
}

function readFields(at: string, fields: string | Record<string, unknown>): Map<string, string> {
  try {
    return fieldTexts(typeof fields === "string" ? parseObject(fields) : fields);
  } catch (error) {
    throw refusal(at, `Give a JSON object, or its text: ${messageOf(error)}.`);
  }
}

async function draftStep(at: string, resource: Resource, wanted: Wanted[], signal?: AbortSignal): Promise<DraftStep> {
  const { values, bytes } = await new Source(resource, signal).readVersion();
  // An edit that changes nothing would leave a reading unable to tell before from after.
  const edits = wanted
    .map(({ field, after }) => ({ field, before: valueAt(values, field), after }))
    .filter(({ field, before, after }) => !isSame(field, before, after));
  if (edits.length === 0) {
    throw refusal(at, `This would change nothing in resource "${resource.id}". Give new values, or leave it out.`);
  }
  const growth = edits.reduce((sum, { before, after }) => sum + byteLength(after ?? "") - byteLength(before ?? ""), 0);
  if (bytes + growth > limits.resourceBytes) {
    throw refusal(at, `The result would be over the resource limit of ${formatBytes(limits.resourceBytes)}.`);
  }
  return { resourceId: resource.id, url: resource.url, edits };
}
