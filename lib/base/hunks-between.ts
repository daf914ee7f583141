import { createPatch } from "diff";

/** A diff's work grows with the square of its edits, and one with more would hold up the page or the server. */
export const MOST_EDITS = 2000;

/** A patch with no heading. Empty when the texts are the same, and null when they are too far apart. */
export function hunksBetween(from: string, to: string, context: number): string | null {
  const patch = createPatch("text", from, to, undefined, undefined, { context, maxEditLength: MOST_EDITS });
  return patch === undefined ? null : (/^@@ .*/ms.exec(patch)?.[0] ?? "");
}
