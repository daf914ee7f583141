import { z } from "zod";
import { formatBytes, limits } from "./limits";

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

export const title = z
  .string()
  .trim()
  .min(1, "Give it some text")
  .regex(/^\P{Cc}*$/u, "Keep it to one line, with no control characters")
  .max(limits.titleLength, `Keep it within the limit of ${limits.titleLength} characters`);

/** Text that a model will read. It may be empty. */
export const promptText = z
  .string()
  .refine(
    (text) => byteLength(text) <= limits.promptBytes,
    `Keep it within the prompt limit of ${formatBytes(limits.promptBytes)}`,
  );

export const prompt = promptText.refine((text) => text.trim() !== "", "Give it some text");

/** Keeps both ends of a long text, since a command's start and its verdict matter most. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) {
    return text;
  }
  const kept = Math.floor(maxChars / 2);
  const head = text.slice(0, kept).toWellFormed();
  const tail = text.slice(text.length - kept).toWellFormed();
  return `${head}\n[${text.length - 2 * kept} characters left out]\n${tail}`;
}

/** For places where a line break, a control character or a mark that reorders text would have a meaning of its own. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\s\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
