import { isSameJson } from "./exact-json";
import type { Edit, Match } from "./schema";

/** What a source holds: each field's JSON text, or a document's text under null. */
export type Values = ReadonlyMap<string | null, string>;

export function valueAt(values: Values, field: string | null): string | null {
  return values.get(field) ?? null;
}

export function isSame(field: string | null, first: string | null, second: string | null): boolean {
  return first === second || (field !== null && first !== null && second !== null && isSameJson(first, second));
}

/** The edits whose field no longer holds its value from before. Other fields are nobody's concern here. */
export function conflictsIn(edits: Edit[], values: Values): Edit[] {
  return edits.filter(({ field, before }) => !isSame(field, before, valueAt(values, field)));
}

export function reversed(edits: Edit[]): Edit[] {
  return edits.map(({ field, before, after }) => ({ field, before: after, after: before }));
}

export function matchOf(edits: Edit[], values: Values): Match {
  if (conflictsIn(edits, values).length === 0) {
    return "before";
  }
  return conflictsIn(reversed(edits), values).length === 0 ? "after" : "neither";
}

/** RFC 6902, with paths as in RFC 6901. */
export function jsonPatch(edits: Edit[]): string {
  const operations = edits.map(({ field, before, after }) => {
    const path = JSON.stringify(`/${field?.replaceAll("~", "~0").replaceAll("/", "~1")}`);
    if (after === null) {
      return `{"op":"remove","path":${path}}`;
    }
    return `{"op":"${before === null ? "add" : "replace"}","path":${path},"value":${after}}`;
  });
  return `[${operations.join(",")}]`;
}
