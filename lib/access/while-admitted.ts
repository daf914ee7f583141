import { ReinsError } from "@/lib/base/errors";
import { notices } from "@/lib/platform/events/follow";
import { INSTANCE } from "@/lib/platform/events/log";
import type { Actor } from "./actor";
import { authenticate } from "./authenticate";
import { covers } from "./roles";

/** For what no notice tells of: a session's end, and a write by a command beside a server on SQLite. */
const LONGEST_UNCHECKED_MS = 30_000;

type Caller = { actor: Actor; headers: Headers };

async function requireSameAccess({ actor, headers }: Caller): Promise<void> {
  const { roles } = await authenticate(headers);
  if (!actor.roles.every((held) => covers(roles, held))) {
    throw new ReinsError("forbidden", "Your roles have changed since this stream began. Open it again.");
  }
}

/** Rejects once the caller has less access than they came with. Each round begins with a check. */
async function watch(caller: Caller, ended: AbortSignal): Promise<void> {
  while (!ended.aborted) {
    const leftMs = (caller.actor.expiresAt?.getTime() ?? Number.POSITIVE_INFINITY) - Date.now();
    const round = new AbortController();
    const endRound = (): void => round.abort();
    const timer = setTimeout(endRound, Math.max(1, Math.min(leftMs, LONGEST_UNCHECKED_MS)));
    ended.addEventListener("abort", endRound);
    try {
      for await (const _ of notices((notice) => notice.stream === INSTANCE, round.signal)) {
        await requireSameAccess(caller);
      }
    } finally {
      clearTimeout(timer);
      ended.removeEventListener("abort", endRound);
    }
  }
}

/** Passes a stream on until its caller loses access, and then fails with the reason. `items` must end with `ending`. */
export async function* whileAdmitted<Item>(
  items: AsyncIterable<Item>,
  caller: Caller,
  ending: AbortController,
): AsyncGenerator<Item> {
  watch(caller, ending.signal).catch((reason: unknown) => ending.abort(reason));
  try {
    for await (const item of items) {
      ending.signal.throwIfAborted();
      yield item;
    }
    ending.signal.throwIfAborted();
  } finally {
    ending.abort();
  }
}
