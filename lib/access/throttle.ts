import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import { plural } from "@/lib/base/text";
import { type Tx, transact } from "@/lib/platform/db/transact";

/** An address has two tallies, so that strangers who guess at it cannot lock out the browsers that it is known on. */
type Guesser = { email: string; known: boolean };

/**
 * Checks are slow and only so many may wait, which bounds how many tallies one window can hold.
 * So no tally is ever evicted, and a flood of other addresses cannot reset one.
 */
const MOST_WAITING = 32;

const state = singleton("sign-in-throttle", () => ({ waiting: 0 }));

function keyOf({ email, known }: Guesser): string {
  return `${known ? "known" : "unknown"} ${email}`;
}

/** Counts the attempt before `check` starts, so that parallel guesses gain nothing. Success clears the count. */
export async function throttled<Result>(guesser: Guesser, check: () => Promise<Result>): Promise<Result> {
  if (!guesser.known && state.waiting >= MOST_WAITING) {
    throw new ReinsError("rate_limited", "Too many sign-in attempts are under way. Try again in a few seconds.");
  }
  state.waiting += 1;
  try {
    await transact((tx) => admit(tx, guesser));
    const result = await check();
    await transact((tx) => tx.signInTally.deleteMany({ where: { key: keyOf(guesser) } }));
    return result;
  } finally {
    state.waiting -= 1;
  }
}

export async function forgetAttempts(tx: Tx, email: string): Promise<void> {
  await tx.signInTally.deleteMany({ where: { key: { in: [true, false].map((known) => keyOf({ email, known })) } } });
}

async function admit(tx: Tx, guesser: Guesser): Promise<void> {
  const key = keyOf(guesser);
  const now = Date.now();
  await tx.signInTally.deleteMany({ where: { until: { lte: new Date(now) } } });
  const { attempts, until } = await tx.signInTally.upsert({
    where: { key },
    create: { key, attempts: 1, until: new Date(now + limits.signInWindowMs) },
    update: { attempts: { increment: 1 } },
  });
  if (attempts > limits.signInAttempts) {
    const wait = plural(Math.ceil((until.getTime() - now) / 60_000), "minute");
    const way = guesser.known ? "ask an admin for a reset link" : "use a browser that you have signed in with before";
    throw new ReinsError("rate_limited", `Too many sign-in attempts for this email. Try again in ${wait}, or ${way}.`);
  }
}
