import { expect, it } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { withDatabase } from "@/lib/testing/database";
import { loadProvider } from "./provider";
import { holdProvider, waitMs } from "./provider-wait";

withDatabase();

it.each([
  [null, 0, 1000],
  [null, 3, 8000],
  [null, 5000, 60_000],
  [7000, 9, 7000],
  [0, 0, 250],
  [86_400_000, 0, 600_000],
])("with Retry-After %s ms at attempt %i, waits %i ms", (retryAfterMs, attempt, expected) => {
  expect(waitMs(retryAfterMs, attempt)).toBe(expected);
});

it("shares one wait among a provider's runs, which can grow but never shrink", async () => {
  await transact((tx) => tx.provider.create({ data: { id: "busy", kind: "openai", prices: "{}" } }));
  const hold = (retryAfterMs) => transact((tx) => holdProvider(tx, "busy", retryAfterMs, 0));

  const first = await hold(300_000);
  expect(await hold(null)).toEqual(first);
  const longer = await hold(400_000);
  expect(longer - first).toBeGreaterThanOrEqual(100_000);
  expect((await loadProvider(db(), "busy")).waitUntil).toEqual(longer);
});
