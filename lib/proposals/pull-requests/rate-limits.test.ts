import * as fc from "fast-check";
import { expect, test } from "vitest";
import { pauseAfter } from "./rate-limits";

const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1090" };

test.each([
  ["a reply with allowance left", { status: 200, headers: { ...spent, "x-ratelimit-remaining": "1" } }, 0, 0],
  ["the last reply of the allowance", { status: 200, headers: spent }, 0, 90],
  ["the primary limit", { status: 403, headers: spent }, 0, 90],
  ["a reset that this clock has passed", { status: 403, headers: { ...spent, "x-ratelimit-reset": "5" } }, 0, 60],
  ["a secondary limit that names its wait", { status: 403, headers: { "retry-after": "7" } }, 0, 7],
  ["one that does not", { status: 403, headers: {}, message: "You have exceeded a secondary rate limit." }, 0, 60],
  ["the third in a row", { status: 429, headers: {} }, 2, 240],
  ["a wait of years", { status: 429, headers: { "retry-after": "99999999999" } }, 0, 3600],
  ["a missing permission", { status: 403, headers: {}, message: "Resource not accessible" }, 0, 0],
])("the pause after %s", (_name, reply, strikes, seconds) => {
  expect(pauseAfter(reply, strikes, 1_000_000)).toBe(seconds * 1000);
});

test("no header gives a pause of less than nothing or more than an hour", async () => {
  const value = fc.oneof(fc.string(), fc.integer().map(String));
  const headers = fc.record({
    "x-ratelimit-remaining": fc.constant("0"),
    "x-ratelimit-reset": value,
    "retry-after": value,
  });
  await fc.assert(
    fc.property(headers, fc.nat(2000), (given, strikes) => {
      const pause = pauseAfter({ status: 429, headers: given }, strikes, 1_000_000);
      expect(pause >= 0 && pause <= 3_600_000).toBe(true);
    }),
  );
});
