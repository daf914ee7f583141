import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { plural } from "@/lib/base/text";
import { singleton } from "@/lib/platform/singleton";

type Tally = { attempts: number; until: number };

/**
 * Checks are slow and only so many may wait, which bounds how many tallies one window can hold.
 * So no tally is ever evicted, and a flood of other addresses cannot reset one.
 */
const MOST_WAITING = 32;

const state = singleton("sign-in-throttle", () => ({ tallies: new Map<string, Tally>(), waiting: 0 }));

/** Counts the attempt before `check` starts, so that parallel guesses gain nothing. Success clears the count. */
export async function throttled<Result>(email: string, check: () => Promise<Result>): Promise<Result> {
  admit(email, Date.now());
  state.waiting += 1;
  try {
    const result = await check();
    forgetAttempts(email);
    return result;
  } finally {
    state.waiting -= 1;
  }
}

export function forgetAttempts(email: string): void {
  state.tallies.delete(email);
}

function admit(email: string, now: number): void {
  dropExpired(now);
  const tally = state.tallies.get(email) ?? { attempts: 0, until: now + limits.signInWindowMs };
  if (tally.attempts >= limits.signInAttempts) {
    const wait = plural(Math.ceil((tally.until - now) / 60_000), "minute");
    throw new ReinsError("rate_limited", `Too many sign-in attempts for this email. Try again in ${wait}.`);
  }
  if (state.waiting >= MOST_WAITING) {
    throw new ReinsError("rate_limited", "Too many sign-in attempts are under way. Try again in a few seconds.");
  }
  state.tallies.set(email, { ...tally, attempts: tally.attempts + 1 });
}

/** A map keeps the order of first insertion, which here is the order of expiry. */
function dropExpired(now: number): void {
  for (const [email, { until }] of state.tallies) {
    if (until > now) {
      return;
    }
    state.tallies.delete(email);
  }
}
