import { isRow, type Row, spell, statusSpan, table } from "./table";
import { type Line, print, printJson, quoted, remark, terminalWidth, toned } from "./terminal";

export type Format = { json?: boolean };

const INDENT = "  ";

function isRows(value: unknown): value is Row[] {
  return Array.isArray(value) && value.every(isRow);
}

function fieldLines(key: string, value: unknown, margin: string, keyWidth: number): Line[] {
  const heading = toned("dim", margin + key);
  if (isRow(value) || isRows(value)) {
    const inner = margin + INDENT;
    const lines = isRow(value) ? recordLines(value, inner) : table(value, terminalWidth(), inner);
    return lines.length === 0 || Object.keys(value).length === 0 ? [] : [heading, ...lines];
  }
  const text = spell(key, value);
  if (text.includes("\n")) {
    return [heading, ...quoted(text, `${margin}${INDENT}│ `)];
  }
  return text === "" ? [] : [[heading, " ".repeat(keyWidth - key.length) + INDENT, statusSpan(text)]];
}

/** Each field that holds something, on a line of its own. */
export function recordLines(record: Row, margin = ""): Line[] {
  const keyWidth = Object.keys(record).reduce((widest, key) => Math.max(widest, key.length), 0);
  return Object.entries(record).flatMap(([key, value]) => fieldLines(key, value, margin, keyWidth));
}

export function showAnswer(answer: unknown, { json }: Format): void {
  if (json || !isRow(answer)) {
    printJson(answer ?? null);
    return;
  }
  const { items, next_cursor, ...rest } = answer;
  if (!isRows(items)) {
    print(recordLines(answer));
    return;
  }
  print([...(items.length > 0 ? table(items, terminalWidth()) : ["There are none."]), ...recordLines(rest)]);
  if (next_cursor) {
    remark([toned("dim", `There are more. Add --all, or --cursor ${next_cursor}`)]);
  }
}
