import * as fc from "fast-check";
import { expect, test } from "vitest";
import { median } from "./median";

test("the median is the middle of the sorted values, or halfway between the two there", async () => {
  const values = fc.array(fc.oneof(fc.nat(3), fc.integer()), { minLength: 1, maxLength: 200, size: "max" });
  await fc.assert(
    fc.property(values, (given) => {
      const sorted = given.toSorted((a, b) => a - b);
      expect(median(given)).toBe((sorted[(given.length - 1) >> 1] + sorted[given.length >> 1]) / 2);
    }),
    { numRuns: 1000 },
  );
  expect(median([])).toBeNull();
});
