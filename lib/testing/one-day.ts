import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "@/lib/base/time-units";

const MARGIN_MS = 30_000;

/** For a test of a day's spend, which midnight in UTC would split between two ledgers. */
export async function withinOneDay(): Promise<void> {
  const leftMs = DAY_MS - (Date.now() % DAY_MS);
  if (leftMs < MARGIN_MS) {
    await sleep(leftMs + 1);
  }
}
