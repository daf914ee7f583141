import { applyPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { textPatch } from "./text-patch";

test("a patch turns the one text into the other", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "@@", "+", "-", "\\") });
  await fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      expect(applyPatch(before, textPatch(before, after, 3))).toBe(after);
    }),
  );
});
