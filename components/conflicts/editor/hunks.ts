import type { ConflictFile } from "@/lib/proposals/conflicts/schema";

export type Side = "branch" | "proposal";

/** One stretch between conflict markers. `from` and `to` take in the markers, and the last one's line break. */
export type Hunk = Record<Side, string> & { from: number; to: number };

/** A file as the editor holds it. If both sides end their lines in CRLF, it has LF here, and `toStored` puts CRLF back. */
export type Texts = Record<Side | "base", string | null> & { merged: string; crlf: boolean };

/** An attribute can make markers longer than seven. Only the outer ones have a label, and only they are captured. */
const MARKER = /(?<![^\n])(?:(<{7,}|>{7,})(?: [^\n]*)?|={7,})\r?(?:\n|$)/g;

function markersIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(MARKER)];
}

function endOf(marker: RegExpExecArray): number {
  return marker.index + marker[0].length;
}

function signOf([line]: RegExpExecArray): string {
  return /^(.)\1*/.exec(line)?.[0] ?? "";
}

/** The marker lines that are a side's own content, as in a page about git or under a heading. */
function ownMarkers(texts: Pick<Texts, Side>): Set<string> {
  return new Set(
    [texts.branch, texts.proposal].flatMap((text) => markersIn(text ?? "").map(([line]) => line.trimEnd())),
  );
}

/** Whether a line of equals signs divides a hunk so that each half is its side's own text. */
function isTrue(hunk: Hunk, texts: Pick<Texts, Side>): boolean {
  return [texts.branch?.includes(hunk.branch.trimEnd()), texts.proposal?.includes(hunk.proposal.trimEnd())].every(
    Boolean,
  );
}

export function hunksIn(text: string, texts: Pick<Texts, Side>): Hunk[] {
  const own = ownMarkers(texts);
  const hunks: Hunk[] = [];
  let open: RegExpExecArray | undefined;
  let dividers: RegExpExecArray[] = [];
  for (const marker of markersIn(text)) {
    const sign = signOf(marker);
    if (sign.startsWith("=")) {
      dividers.push(marker);
    } else if (!own.has(marker[0].trimEnd())) {
      const hunk = open && sign.startsWith(">") ? divide(text, [open, marker], dividers, texts) : undefined;
      hunks.push(...(hunk ? [hunk] : []));
      open = sign.startsWith("<") ? marker : undefined;
      dividers = [];
    }
  }
  return hunks;
}

function divide(
  text: string,
  [open, close]: [RegExpExecArray, RegExpExecArray],
  dividers: RegExpExecArray[],
  texts: Pick<Texts, Side>,
): Hunk | undefined {
  const readings = dividers
    .filter((divider) => signOf(divider).length === signOf(open).length)
    .map((divider) => ({
      from: open.index,
      to: endOf(close),
      branch: text.slice(endOf(open), divider.index),
      proposal: text.slice(endOf(divider), close.index),
    }));
  return (readings.length > 1 ? readings.find((hunk) => isTrue(hunk, texts)) : undefined) ?? readings[0];
}

/** The line of the first marker that is left, whether or not its hunk is still whole. */
export function firstMarkerLine(text: string, texts: Pick<Texts, Side>): number | null {
  const own = ownMarkers(texts);
  const left = markersIn(text).find(
    (marker) => !own.has(marker[0].trimEnd()) && (marker[1] !== undefined || signOf(marker) === "======="),
  );
  return left ? lineAt(text, left.index) : null;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** What takes a hunk's place. Git ends each side with a line break to fit the next marker, even if its file has none. */
export function take(hunk: Hunk, sides: Side[], text: string, texts: Pick<Texts, Side>): string {
  const taken = sides.map((side) => hunk[side]).join("");
  const last = sides.findLast((side) => hunk[side] !== "");
  const lacksBreak = last !== undefined && hunk.to === text.length && texts[last]?.endsWith("\n") === false;
  return lacksBreak ? taken.replace(/\r?\n$/, "") : taken;
}

/** Git labels its markers with commits, which tell a person nothing. */
function relabel(merged: string, texts: Pick<Texts, Side>): string {
  const own = ownMarkers(texts);
  return merged.replace(MARKER, (line: string, sign: string | undefined) =>
    sign === undefined || own.has(line.trimEnd())
      ? line
      : line.replace(/ [^\r\n]*/, sign.startsWith("<") ? " branch" : " proposal"),
  );
}

export function toEditor(file: ConflictFile): Texts {
  const present = [file.branch.text, file.proposal.text].filter((text) => text !== null);
  const crlf = present.some((text) => text.includes("\r\n")) && !present.some((text) => /(?<!\r)\n/.test(text));
  const convert = (text: string | null): string | null => (crlf && text ? text.replaceAll("\r\n", "\n") : text);
  const sides = { branch: convert(file.branch.text), proposal: convert(file.proposal.text) };
  const merged = relabel(convert(file.merged) ?? "", sides);
  // Else a person who deletes the last marker by hand would leave a final line break that neither side has.
  const gainedBreak =
    hunksIn(merged, sides).at(-1)?.to === merged.length && !present.some((text) => text.endsWith("\n"));
  return { ...sides, base: convert(file.base.text), merged: gainedBreak ? merged.replace(/\r?\n$/, "") : merged, crlf };
}

export function toStored(text: string, { crlf }: Texts): string {
  return crlf ? text.replaceAll("\n", "\r\n") : text;
}

export function fromStored(content: string, { crlf }: Texts): string {
  return crlf ? content.replaceAll("\r\n", "\n") : content;
}
