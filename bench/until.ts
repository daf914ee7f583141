import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "@/lib/testing/server";

const POLL_MS = 100;
const PATIENCE_MS = 10 * 60_000;

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert(Date.now() < deadline, `Waited in vain for ${what}.`);
    await sleep(POLL_MS);
  }
}

/** The first item of a list, once it has one. */
export async function firstOf(api: Api, route: string): ReturnType<Api["get"]> {
  await until(route, async () => (await api.get(route)).items.length > 0);
  return (await api.get(route)).items[0];
}

export function untilEmpty(api: Api, route: string): Promise<void> {
  return until(`${route} to empty`, async () => (await api.get(route)).items.length === 0);
}

/** Until all that is left waits for a person. */
export async function untilQuiet(api: Api): Promise<void> {
  for (const route of ["/goals?status=running", "/runs?status=queued", "/runs?status=running"]) {
    await untilEmpty(api, `${route}&limit=1`);
  }
}
