import { z } from "zod";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "./time-units";

/** Well under what a timer can hold. */
export const LONGEST_DURATION_MS = 7 * 24 * HOUR_MS;

const units = [
  { ms: HOUR_MS, names: ["h", "hr", "hrs", "hour", "hours"] },
  { ms: MINUTE_MS, names: ["m", "min", "mins", "minute", "minutes"] },
  { ms: SECOND_MS, names: ["s", "sec", "secs", "second", "seconds"] },
  { ms: 1, names: ["ms"] },
];

/** Reads `90s`, `2 min` or `1h30m`. A bare number has no unit, so it is no duration. */
export function parseDuration(text: string): number | null {
  const spelled = text.trim().toLowerCase();
  let total = 0;
  let read = 0;
  for (const [term, amount, name = ""] of spelled.matchAll(/(\d+(?:\.\d+)?)\s*([a-z]+)\s*/gy)) {
    const unit = units.find(({ names }) => names.includes(name));
    if (!unit) {
      return null;
    }
    total += Number(amount) * unit.ms;
    read += term.length;
  }
  return read > 0 && read === spelled.length ? Math.round(total) : null;
}

/** The exact, shortest spelling: `1h30m`. */
export function spellDuration(ms: number): string {
  let rest = Math.round(ms);
  let text = "";
  for (const unit of units) {
    const count = Math.floor(rest / unit.ms);
    rest -= count * unit.ms;
    text += count > 0 ? `${count}${unit.names[0]}` : "";
  }
  return text || "0s";
}

/** Where milliseconds are due, `2M` could be two million of them. */
export function mayBeMillions(given: unknown): boolean {
  return typeof given === "string" && /\d\s*M$/.test(given.trim());
}

const MINUTES_OR_MILLIONS = "M could mean minutes or millions. Give milliseconds, such as 120000";

export const durationMs = z
  .int({ error: ({ input }) => (mayBeMillions(input) ? MINUTES_OR_MILLIONS : undefined) })
  .min(1)
  .max(LONGEST_DURATION_MS);

/** A duration as people write it, respelled so that equal durations are equal text. */
export const duration = z.string().transform((text, context) => {
  const ms = durationMs.safeParse(parseDuration(text));
  if (!ms.success) {
    context.addIssue("Give a duration with its unit, up to 168h, such as 90s, 2m or 1h30m");
    return z.NEVER;
  }
  return spellDuration(ms.data);
});
