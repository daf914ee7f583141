import type { RequestError } from "@octokit/request-error";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "@/lib/base/time-units";

export type Reply = Pick<NonNullable<RequestError["response"]>, "status" | "headers"> & { message?: string };

export function isRateLimit({ status, headers, message = "" }: Reply): boolean {
  const saysSo = headers["x-ratelimit-remaining"] === "0" || "retry-after" in headers || /rate limit/i.test(message);
  return status === 429 || (status === 403 && saysSo);
}

/**
 * How long GitHub wants no request after this reply. `strikes` counts the rate limits in a row before it. No limit
 * lasts over an hour, so no reply can silence Reins for longer.
 */
export function pauseAfter(reply: Reply, strikes: number, now: number): number {
  const { headers } = reply;
  const isSpent = headers["x-ratelimit-remaining"] === "0";
  const untilReset = isSpent ? Number(headers["x-ratelimit-reset"]) * SECOND_MS - now : 0;
  const stated = Math.max(0, untilReset || 0, Number(headers["retry-after"]) * SECOND_MS || 0);
  const unstated = isRateLimit(reply) ? MINUTE_MS * 2 ** strikes : 0;
  return Math.min(stated || unstated, HOUR_MS);
}
