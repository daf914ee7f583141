import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatUsd, toMicros, toUsd } from "./money";

test("no micro-dollar is lost on the way to dollars and back", async () => {
  await fc.assert(
    fc.property(fc.bigInt(0n, 10n ** 12n), (micros) => {
      expect(toMicros(toUsd(micros))).toBe(micros);
    }),
  );
});

test.each([
  [null, "unknown"],
  [0, "$0.00"],
  [0.000001, "$0.000001"],
  [1234.5, "$1,234.50"],
])("%s reads as %s", (dollars, text) => {
  expect(formatUsd(dollars)).toBe(text);
});
