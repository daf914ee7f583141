import * as fc from "fast-check";
import { expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { withDatabase } from "@/lib/testing/database";
import { prove } from "@/lib/testing/proofs";
import { noReliability, reliabilityFrom, reliabilityOf } from "./reliability";

withDatabase();

test("a score counts real runs by revision, and neither simulations nor cancelled runs", async () => {
  const mission = { acceptance: [{ type: "output_contains", value: "Done" }] };
  for (const facts of [
    { mission },
    { mission },
    { mission, output: "No." },
    { revision: "second" },
    { mission, simulation: true },
    { mission, simulation: true, ending: "failed", revision: "third" },
    { mission, ending: "cancelled" },
    { mission, agentId: "other" },
  ]) {
    await prove(facts);
  }
  const { overall, revisions } = await reliabilityOf(db(), "writer");
  expect(overall).toMatchObject({ samples: 4, score: 0.5, verified: 2, failed: 1, unverified: 1 });
  expect(Object.fromEntries([...revisions].map(([hash, { score }]) => [hash, score]))).toEqual({
    first: 2 / 3,
    second: 0,
  });
});

test("an agent with no runs has no score", async () => {
  expect(await reliabilityOf(db(), "new")).toEqual({ overall: noReliability, revisions: new Map() });
});

test.each([
  [8, 2, 0.4902, 0.9433],
  [0, 10, 0, 0.2775],
  [1, 0, 0.2065, 1],
])("%i verified and %i failed have the Wilson interval %f to %f", (verified, failed, low, high) => {
  const { interval } = reliabilityFrom({ verified, failed, unverified: 0 });
  expect(interval).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test("the interval holds the score, and an unverified run never raises it", async () => {
  const count = fc.nat(100_000);
  await fc.assert(
    fc.property(fc.record({ verified: count, failed: count, unverified: count }), (counts) => {
      const { score, interval } = reliabilityFrom(counts);
      const rising = [0, interval[0], score, interval[1], 1];
      expect(rising.toSorted((a, b) => a - b)).toEqual(rising);
      expect(reliabilityFrom({ ...counts, unverified: counts.unverified + 1 }).score).toBeLessThanOrEqual(score);
    }),
  );
});
