import * as fc from "fast-check";
import { expect, test } from "vitest";
import { escapeText, unescapeText } from "./text";

test("any text comes back as it went in, and is stored with no NUL", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("\0", "\uFFFF", "0", "1", "a") }), (text) => {
      expect(escapeText(text)).not.toContain("\0");
      expect(unescapeText(escapeText(text))).toBe(text);
    }),
  );
});
