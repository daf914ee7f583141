import * as fc from "fast-check";
import { expect, test } from "vitest";
import { duration, LONGEST_DURATION_MS, parseDuration, spellDuration } from "./durations";

test.each([
  ["90s", "1m30s"],
  ["2 min", "2m"],
  ["2M", "2m"],
  [" 1h 30m ", "1h30m"],
  ["1.5 hours", "1h30m"],
  ["250ms", "250ms"],
  ["168h", "168h"],
])("%j is %s", (written, spelled) => {
  expect(duration.parse(written)).toBe(spelled);
});

test.each(["", "120", "1h30", "1,5h", "-2m", "0s", "2 months", "1:30", "about 2m", "169h", `${"9".repeat(400)}h`])(
  "%j is refused with examples",
  (written) => {
    expect(duration.safeParse(written).error.issues[0].message).toContain("such as 90s, 2m or 1h30m");
  },
);

test("every duration reads back as it was spelled", async () => {
  await fc.assert(fc.property(fc.nat(LONGEST_DURATION_MS), (ms) => parseDuration(spellDuration(ms)) === ms));
});

test("any spelling of hours, minutes and seconds is their sum, and any other text a number or nothing", async () => {
  const term = (...names) => fc.tuple(fc.nat(99), fc.constantFrom("", " "), fc.mixedCase(fc.constantFrom(...names)));
  await fc.assert(
    fc.property(term("h", "hours"), term("m", "min"), term("s", "sec"), fc.string(), (h, m, s, other) => {
      expect(parseDuration([h, m, s].map((parts) => parts.join("")).join(" "))).toBe(
        ((h[0] * 60 + m[0]) * 60 + s[0]) * 1000,
      );
      expect(parseDuration(other) ?? 0).toBeGreaterThanOrEqual(0);
    }),
  );
});
