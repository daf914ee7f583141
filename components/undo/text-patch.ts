import { createPatch } from "diff";

/** Past this many edits a closer diff would stall the page. */
const MOST_EDITS = 2000;

function hunksOf(before: string, after: string, context: number): string | undefined {
  const patch = createPatch("file", before, after, undefined, undefined, { context, maxEditLength: MOST_EDITS });
  return patch?.slice(patch.indexOf("@@"));
}

function side(sign: string, text: string): { range: string; body: string } {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const ending = text === "" || text.endsWith("\n") ? "" : "\n\\ No newline at end of file\n";
  return {
    range: `${sign}${Math.min(lines.length, 1)},${lines.length}`,
    body: lines.map((line) => sign + line).join("") + ending,
  };
}

function replacement(before: string, after: string): string {
  const [removed, added] = [side("-", before), side("+", after)];
  return `@@ ${removed.range} ${added.range} @@\n${removed.body}${added.body}`;
}

/** The hunks of a unified diff between two different texts. */
export function textPatch(before: string, after: string, context: number): string {
  return hunksOf(before, after, context) ?? replacement(before, after);
}
