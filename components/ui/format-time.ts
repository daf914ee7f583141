import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "@/lib/base/time-units";

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const steps = [
  { unit: "year", ms: 365 * DAY_MS },
  { unit: "month", ms: 30 * DAY_MS },
  { unit: "day", ms: DAY_MS },
  { unit: "hour", ms: HOUR_MS },
  { unit: "minute", ms: MINUTE_MS },
] as const;

/** `offsetMs` is negative for the past. */
export function formatRelative(offsetMs: number): string {
  const step = steps.find(({ ms }) => Math.abs(offsetMs) >= ms);
  return step ? relative.format(Math.trunc(offsetMs / step.ms), step.unit) : "just now";
}

export function formatMoment(at: string): string {
  return moment.format(new Date(at));
}

export function formatElapsed(ms: number): string {
  if (ms < SECOND_MS) {
    return `${Math.floor(ms)}ms`;
  }
  if (ms < MINUTE_MS) {
    return `${Math.floor(ms / 100) / 10}s`;
  }
  if (ms < HOUR_MS) {
    return `${Math.floor(ms / MINUTE_MS)}m ${Math.floor((ms % MINUTE_MS) / SECOND_MS)}s`;
  }
  return `${Math.floor(ms / HOUR_MS)}h ${Math.floor((ms % HOUR_MS) / MINUTE_MS)}m`;
}
