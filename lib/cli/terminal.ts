// All that the commands print goes through here, so nobody's text can act on the terminal.
import { styleText } from "node:util";

export type Tone = "bold" | "dim" | "green" | "yellow" | "red";

export type Span = string | { text: string; tone: Tone };

export type Line = Span | Span[];

/** Control characters but for tab and line feed, and the marks that reorder text or break a line unseen. */
const ACTIVE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Spells each active character as JSON does, so JSON that passes through keeps its meaning. */
export function printable(text: string): string {
  return text.replace(ACTIVE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function toned(tone: Tone | undefined, text: string): Span {
  return tone ? { text, tone } : text;
}

function write(stream: NodeJS.WriteStream, lines: Line[]): void {
  const hasColours = stream.isTTY && stream.hasColors();
  const paint = (span: Span): string => {
    if (typeof span === "string") {
      return printable(span);
    }
    return hasColours ? styleText(span.tone, printable(span.text), { validateStream: false }) : printable(span.text);
  };
  stream.write(lines.map((line) => `${[line].flat().map(paint).join("")}\n`).join(""));
}

export function print(lines: Line[]): void {
  write(process.stdout, lines);
}

/** For what a script that reads the output should not find in it. */
export function remark(lines: Line[]): void {
  write(process.stderr, lines);
}

/** An answer is indented. A stream's values take one line each. */
export function printJson(value: unknown, indent = 2): void {
  print([JSON.stringify(value, null, indent)]);
}

/** Sets someone's text in from the margin, where it cannot pass for a line of Reins's own. */
export function quoted(text: string, margin = "  "): string[] {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => margin + line);
}

export function terminalWidth(): number {
  return process.stdout.columns || 120;
}
