/*
 * The inbox is read from the records, so nothing announces an item. The keeper looks at it after each change, and
 * compares it with what each recipient has been told. That is all in rows, so a look at the start makes good any gap.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Notice } from "@/lib/base/events";
import type { Duty } from "@/lib/coordinator/runtime";
import { subscribe } from "@/lib/platform/events/bus";
import { handle } from "@/lib/platform/jobs/runner";
import { log } from "@/lib/platform/log";
import { notify, notifyJob } from "./deliver";
import { type Swept, sweep } from "./sweep";

/** However many events come, looks are this far apart, and further when a look is slow. */
const SHORTEST_REST_MS = 200;
const LONGEST_REST_MS = 2000;
const REST_FACTOR = 4;

const AFTER_FAILURE_MS = 5000;
const LONGEST_WAIT_MS = 3_600_000;

/** With no recipient, only a new one matters. A notice that names no event stands for any. */
export function callsForLook(notice: Notice, anyone: boolean): boolean {
  const matters = (type: string): boolean => (anyone ? type !== "run.step" : type === "record.changed");
  return notice.kind === "appended" && (notice.types.length === 0 || notice.types.some(matters));
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(Math.max(0, ms), undefined, { signal, ref: false }).catch(() => {});
}

async function watchInbox(stop: AbortSignal): Promise<void> {
  let anyone = true;
  let bell = new AbortController();
  const unsubscribe = subscribe((notice) => callsForLook(notice, anyone) && bell.abort());
  stop.addEventListener("abort", () => bell.abort());
  while (!stop.aborted) {
    bell = new AbortController();
    const began = Date.now();
    const swept = await sweep(began).catch((error: unknown): Swept => {
      log().warn({ err: error }, "The inbox could not be read for notifications.");
      return { anyone: true, dueAt: Date.now() + AFTER_FAILURE_MS };
    });
    // What came during a look that found the first recipient went unheard.
    const dueAt = swept.anyone && !anyone ? began : swept.dueAt;
    anyone = swept.anyone;
    await pause(Math.min(SHORTEST_REST_MS + (Date.now() - began) * REST_FACTOR, LONGEST_REST_MS), stop);
    await pause(Math.min(dueAt - Date.now(), LONGEST_WAIT_MS), bell.signal);
  }
  unsubscribe();
}

export function notifier(): Duty {
  return { handlers: [handle(notifyJob, notify)], keep: watchInbox };
}
