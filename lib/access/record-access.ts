import type { EventBody } from "@/lib/base/events";
import type { Tx } from "@/lib/platform/db/transact";
import { append, INSTANCE, type Origin } from "@/lib/platform/events/log";

type Change = Extract<EventBody, { type: "access.changed" }>["data"];

/** Someone who is not signed in is known only by the way that they came. */
type Stranger = "web" | "cli";

/** Besides the audit, this event tells every process to check the callers of its open streams. */
export function recordAccess(
  tx: Tx,
  by: Origin | Stranger,
  action: Change["action"],
  email: string,
  detail: string | null = null,
): void {
  const origin = typeof by === "string" ? { via: by } : { by };
  append(tx, { stream: INSTANCE, ...origin }, { type: "access.changed", data: { action, email, detail } });
}
