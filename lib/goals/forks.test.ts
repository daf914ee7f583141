import * as fc from "fast-check";
import { expect, test } from "vitest";
import { forkNumber } from "./forks";

const taskKey = fc.string({
  unit: fc.constantFrom("a", "-", "7", "fork", "fork-3", "-reconciled", "é", " "),
  minLength: 1,
});

test("a fork's key gives its own number, whatever its task is called and however often it was reconciled", async () => {
  await fc.assert(
    fc.property(fc.option(taskKey), fc.integer({ min: 1 }), fc.nat(3), (task, number, times) => {
      const key = `${task === null ? "" : `${task}-`}fork-${number}${"-reconciled".repeat(times)}`;
      expect(forkNumber(key)).toBe(number);
    }),
  );
});

test("a key that does not end as a fork's does counts as 0", async () => {
  await fc.assert(
    fc.property(taskKey, fc.constantFrom("pitchfork-2", "fork-", "fork-2a", "fork-2-done"), (task, ending) => {
      expect(forkNumber(`${task}-${ending}`)).toBe(0);
    }),
  );
});
