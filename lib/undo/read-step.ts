import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { loadEdits, type Step } from "./change";
import { matchOf, type Values, valueAt } from "./edits";
import { fieldsOf } from "./resource";
import type { Edit, Reading } from "./schema";
import { Source } from "./source";

export type OpenStep = { step: Step; edits: Edit[]; source: Source };

/** What an admin allows now decides, not what they allowed when the step was prepared. */
export async function openStep(step: Step, signal?: AbortSignal): Promise<OpenStep> {
  const { resourceId: id, url } = step;
  const edits = await loadEdits(db(), step);
  const resource = await db().resource.findFirst({ where: { id, url } });
  if (!resource) {
    throw new ReinsError("conflict", `Resource "${id}" has been removed. An admin can register it again as it was.`);
  }
  const allowed: (string | null)[] = resource.kind === "json_record" ? fieldsOf(resource) : [null];
  if (edits.some(({ field }) => !allowed.includes(field))) {
    throw new ReinsError(
      "conflict",
      `Resource "${id}" no longer covers all that step ${step.position} changes. An admin can edit its fields.`,
    );
  }
  return { step, edits, source: new Source(resource, signal) };
}

export function toReading({ step, edits }: OpenStep, values: Values): Reading {
  return {
    position: step.position,
    resource_id: step.resourceId,
    matches: matchOf(edits, values),
    edits: edits.map((edit) => ({ ...edit, now: valueAt(values, edit.field) })),
  };
}

export async function readStep(step: Step): Promise<Reading> {
  const open = await openStep(step);
  return toReading(open, (await open.source.read()).values);
}
