import { hunksBetween } from "@/lib/base/hunks-between";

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
  return hunksBetween(before, after, context) ?? replacement(before, after);
}
