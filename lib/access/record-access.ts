import type { EventBody } from "@/lib/base/events";
import type { Tx } from "@/lib/platform/db/transact";
import { append, INSTANCE, type Origin } from "@/lib/platform/events/log";

type Change = Extract<EventBody, { type: "access.changed" }>["data"];

/** Besides the audit, this event tells every process to check the callers of its open streams. */
export function recordAccess(
  tx: Tx,
  by: Origin | undefined,
  action: Change["action"],
  email: string,
  detail: string | null = null,
): void {
  append(tx, { stream: INSTANCE, by }, { type: "access.changed", data: { action, email, detail } });
}
