import { os } from "@orpc/server";
import { z } from "zod";
import { endingTransactionsWith, type Tx, transact } from "@/lib/platform/db/transact";
import { append, INSTANCE, isCredited } from "@/lib/platform/events/log";
import type { Actor } from "./actor";

/** A reader's own mark on a file, which nobody else sees. */
const PRIVATE_PATH = "/proposals/{id}/viewed";

const named = z.object({ id: z.string() });

/**
 * No write escapes the audit. A transaction that leaves a call with no event in its caller's name records the call
 * itself, so a crash cannot part the two. A call that stores nothing is recorded once it has been made.
 */
export const recordCall = os.$context<{ actor: Actor }>().middleware(async ({ context, next, procedure }, input) => {
  const { method, path = "", summary = path } = procedure["~orpc"].route;
  if (method === "GET" || path === PRIVATE_PATH) {
    return next({ context });
  }
  // A copy of its own, so that this call is not credited with the events of another.
  const actor = { ...context.actor };
  const data = { operation: `${method} ${path}`, summary, id: named.safeParse(input).data?.id ?? null };
  let isRefused = false;
  const record = (tx: Tx): void => {
    if (!isRefused && !isCredited(actor)) {
      append(tx, { stream: INSTANCE, by: actor }, { type: "operation.called", data });
    }
  };
  const result = await endingTransactionsWith(record, async () => next({ context: { actor } })).catch(
    (error: unknown) => {
      // Work that the call began may outlive it.
      isRefused = true;
      throw error;
    },
  );
  if (!isCredited(actor)) {
    await transact(async (tx) => record(tx));
  }
  return result;
});
