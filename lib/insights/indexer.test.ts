import { expect, test, vi } from "vitest";
import { newId } from "@/lib/base/ids";
import { DAY_MS } from "@/lib/base/time-units";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { withDatabase } from "@/lib/testing/database";
import { indexer } from "./indexer";

withDatabase();

test("a start gives existing history its totals, and a stop does not wait for the next round", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2024-03-10T12:00:00Z") });
  const run = { id: newId("run"), status: "succeeded", role: "worker", agentId: "a", revision: "r", startedById: "u" };
  await transact((tx) => tx.run.create({ data: { ...run, input: "", allowance: "{}", createdAt: new Date() } }));
  vi.setSystemTime(Date.now() + 2 * DAY_MS);

  const stop = new AbortController();
  const keeping = indexer().keep(stop.signal);
  await expect.poll(() => db().spanTotals.count({ where: { totals: { not: null } } })).toBe(2);
  stop.abort();
  await expect(keeping).resolves.toBeUndefined();
});
