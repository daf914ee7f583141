/*
 * The keeper prepares the two reads whose cost would follow the size of history, so that no run pays for them. Both are
 * right without it: what it has not reached is read from the records.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { HOUR_MS } from "@/lib/base/time-units";
import type { Duty } from "@/lib/coordinator/runtime";
import { indexProofText } from "@/lib/platform/db/proof-text";
import { log } from "@/lib/platform/log";
import { storeTotals } from "./stored-totals";

async function keepIndexing(stop: AbortSignal): Promise<void> {
  for (let waitMs = 0; !stop.aborted; waitMs = HOUR_MS) {
    try {
      await sleep(waitMs, undefined, { signal: stop, ref: false });
      await storeTotals(new Date(), stop);
      await indexProofText(stop);
    } catch (error) {
      log()[stop.aborted ? "debug" : "warn"]({ err: error }, "History could not be indexed.");
    }
  }
}

/** It works at the start, and then hourly. */
export function indexer(): Duty {
  return { handlers: [], keep: keepIndexing };
}
