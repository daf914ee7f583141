import { setTimeout as sleep } from "node:timers/promises";
import { isReinsError } from "@/lib/base/errors";
import { log } from "../log";

const RETRY_MS = 1000;

/** The database could not be reached, or could not store. Nothing was wrong with the work, so it is tried again. */
export class Outage extends Error {
  override readonly name = "Outage";
}

/** A full disk is one too, whether Node or git met it. */
export function isOutage(error: unknown): error is Outage {
  return (
    error instanceof Error &&
    (error.name === "Outage" || (!isReinsError(error) && /no space left on device/i.test(error.message)))
  );
}

/** Tries `work` until the database is back. Only `stop` ends the wait, since there is nowhere to record giving up. */
export async function outlastingOutages<Result>(work: () => Promise<Result>, stop: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error)) {
        throw error;
      }
      log().warn(error.message);
      await sleep(RETRY_MS, undefined, { signal: stop });
    }
  }
}
