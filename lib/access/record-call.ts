import { os } from "@orpc/server";
import { z } from "zod";
import { transact } from "@/lib/platform/db/transact";
import { append, INSTANCE, isCredited } from "@/lib/platform/events/log";
import type { Actor } from "./actor";

/** A reader's own mark on a file, which nobody else sees. */
const PRIVATE_PATH = "/proposals/{id}/viewed";

const named = z.object({ id: z.string() });

/** No write escapes the audit: one that left no event in its caller's name is recorded as the call that it was. */
export const recordCall = os.$context<{ actor: Actor }>().middleware(async ({ context, next, procedure }, input) => {
  const { method, path = "", summary = path } = procedure["~orpc"].route;
  // A copy of its own, so that this call is not credited with the events of another.
  const actor = { ...context.actor };
  const result = await next({ context: { actor } });
  if (method !== "GET" && path !== PRIVATE_PATH && !isCredited(actor)) {
    const subject = path.includes("{id}") ? input : result.output;
    const data = { operation: `${method} ${path}`, summary, id: named.safeParse(subject).data?.id ?? null };
    await transact(async (tx) => append(tx, { stream: INSTANCE, by: actor }, { type: "operation.called", data }));
  }
  return result;
});
