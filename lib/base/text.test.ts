import * as fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "./limits";
import { clip, oneLine, prompt } from "./text";

test("clipping keeps both ends, and says how much it left out", () => {
  expect(clip("abcdefghij", 10)).toBe("abcdefghij");
  expect(clip("abcdefghij", 4)).toBe("ab\n[6 characters left out]\nij");
  expect(clip("abcdefghij", 1)).toBe("\n[10 characters left out]\n");
});

test("clipping never leaves half a character", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 40 }), fc.nat(20), (text, most) => {
      expect(clip(text, most).isWellFormed()).toBe(true);
    }),
  );
});

test("one line has no break or control character", () => {
  expect(oneLine(" a\r\nSigned-off-by: b\u2028c\u0085d\u001b[2J\0")).toBe("a Signed-off-by: b c d [2J");
});

test("the prompt limit counts bytes", () => {
  expect(prompt.safeParse("a".repeat(limits.promptBytes)).success).toBe(true);
  expect(prompt.safeParse("é".repeat(limits.promptBytes / 2 + 1)).error.message).toContain("256 KB");
});
