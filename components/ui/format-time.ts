const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

const steps = [
  { unit: "year", ms: 365 * DAY },
  { unit: "month", ms: 30 * DAY },
  { unit: "day", ms: DAY },
  { unit: "hour", ms: HOUR },
  { unit: "minute", ms: MINUTE },
] as const;

/** `offsetMs` is negative for the past. */
export function formatRelative(offsetMs: number): string {
  const step = steps.find(({ ms }) => Math.abs(offsetMs) >= ms);
  return step ? relative.format(Math.trunc(offsetMs / step.ms), step.unit) : "just now";
}

export function formatElapsed(ms: number): string {
  if (ms < SECOND) {
    return `${Math.floor(ms)}ms`;
  }
  if (ms < MINUTE) {
    return `${Math.floor(ms / 100) / 10}s`;
  }
  if (ms < HOUR) {
    return `${Math.floor(ms / MINUTE)}m ${Math.floor((ms % MINUTE) / SECOND)}s`;
  }
  return `${Math.floor(ms / HOUR)}h ${Math.floor((ms % HOUR) / MINUTE)}m`;
}
