import { limits } from "@/lib/base/limits";

/** Leaves room for a closing note, so that nothing later cuts a result in the middle. */
export const RESULT_CHARS = limits.toolResultChars - 1000;

/** The first lines, as many as fit in one tool result. */
export function linesThatFit(lines: string[]): string[] {
  let chars = 0;
  const overflow = lines.findIndex((line) => {
    chars += line.length + 1;
    return chars > RESULT_CHARS;
  });
  return overflow === -1 ? lines : lines.slice(0, overflow);
}

/** Quotes a file name that would otherwise break the line it stands on. */
export function shownName(file: string): string {
  return /\p{Cc}/u.test(file) ? JSON.stringify(file) : file;
}
