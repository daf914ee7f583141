import { ReinsError } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";

export type Replacement = { oldText: string; newText: string; all: boolean };

export type Edit = { bytes: Buffer; count: number; firstLine: number };

const SHOWN_PLACES = 5;

/**
 * Changes only the bytes that match. Texts here hold one character for each byte, so a byte-order mark and bytes
 * that are not UTF-8 pass through. LF stands for either line ending, unless `oldText` spells out a CR.
 */
export function replaceText(file: Buffer, { oldText, newText, all }: Replacement): Edit {
  if (oldText === newText) {
    throw new ReinsError("invalid_input", "old_text and new_text are the same. Put the changed text in new_text.");
  }
  const original = file.toString("latin1");
  const wanted = bytesOf(oldText);
  const replacement = bytesOf(newText);
  const literal = wanted.includes("\r") || !original.includes("\r\n");
  const searched = literal ? original : original.replaceAll("\r\n", "\n");

  const places = firstPlaces(searched, wanted);
  const [firstLine] = places;
  if (firstLine === undefined) {
    throw new ReinsError("invalid_input", `old_text is not in the file. ${adviceFor(searched, oldText)}`);
  }
  if (places.length > 1 && !all) {
    throw new ReinsError(
      "invalid_input",
      `old_text occurs more than once, first at lines ${places.join(", ")}. ` +
        "Add neighbouring lines until it is unique, or set replace_all.",
    );
  }

  const kept = searched.split(wanted);
  const count = kept.length - 1;
  if (searched.length + count * (replacement.length - wanted.length) > limits.toolFileBytes) {
    const limit = formatBytes(limits.toolFileBytes);
    throw new ReinsError("too_large", `The edit would take the file past the limit of ${limit}. Use the shell for it.`);
  }
  const edited = literal ? kept.join(replacement) : joinKeepingEndings(original, kept, wanted, replacement);
  return { bytes: Buffer.from(edited, "latin1"), count, firstLine };
}

function bytesOf(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** The lines of the first few matches. Overlapping ones count, since they make an edit just as ambiguous. */
function firstPlaces(text: string, wanted: string): number[] {
  const lines: number[] = [];
  for (let at = text.indexOf(wanted); at !== -1 && lines.length < SHOWN_PLACES; at = text.indexOf(wanted, at + 1)) {
    lines.push(text.slice(0, at).split("\n").length);
  }
  return lines;
}

/** `kept` was cut from a copy with LF endings. This takes the same stretches from the original. */
function joinKeepingEndings(original: string, kept: string[], wanted: string, replacement: string): string {
  let position = 0;
  const take = (stretch: string): string => {
    const start = position;
    for (let taken = 0; taken < stretch.length; taken += 1) {
      position += original.startsWith("\r\n", position) ? 2 : 1;
    }
    return original.slice(start, position);
  };
  const usualEnding = endingOf(original) ?? "\n";
  const pieces = kept.map((stretch, index) => {
    const inserted = index === 0 ? "" : replacement.replace(/\r?\n/g, endingOf(take(wanted)) ?? usualEnding);
    return inserted + take(stretch);
  });
  return pieces.join("");
}

function endingOf(text: string): string | undefined {
  return /\r?\n/.exec(text)?.[0];
}

function adviceFor(text: string, oldText: string): string {
  const unspaced = (spaced: string): string => spaced.replace(/[ \t\r]+/g, "");
  const loose = unspaced(bytesOf(oldText));
  const [line] = loose.trim() === "" ? [] : firstPlaces(unspaced(text), loose);
  if (line !== undefined) {
    return `The text at line ${line} differs only in spaces, tabs or line endings. Read it again and copy it exactly.`;
  }
  if (oldText.includes("\uFFFD")) {
    return "\uFFFD stands for bytes that are not UTF-8, and matches none. Choose a passage without it.";
  }
  return "Read the file again and copy the passage exactly, with no line numbers.";
}
