import * as fc from "fast-check";
import { expect, test } from "vitest";
import { visibleName, visiblePatch } from "./visible-text";

test.each([
  ["invoice\u202efdp.exe", "invoice⟨U+202E⟩fdp.exe"],
  ["a\nb\tc", "a⟨U+000A⟩b⟨U+0009⟩c"],
  ["zero\u200bwidth\u3164\u{e0041}", "zero⟨U+200B⟩width⟨U+3164⟩⟨U+E0041⟩"],
  ["a\ufe0f", "a⟨U+FE0F⟩"],
  ["naïve 日本語 שלום ❤\ufe0f", "naïve 日本語 שלום ❤\ufe0f"],
])("the name %j reads as %j", (name, shown) => {
  expect(visibleName(name)).toBe(shown);
});

test("line endings show only where they differ", () => {
  expect(visiblePatch("@@ -1 +1 @@\n-a\r\n+b\r\n")).toBe("@@ -1 +1 @@\n-a\n+b\n");
  expect(visiblePatch("@@ -1 +1 @@\n-a\n+a\r\n")).toBe("@@ -1 +1 @@\n-a\n+a␍\n");
  expect(visiblePatch("@@ -1 +1 @@\n-a\r\n+// b\rrun()\r\n")).toBe("@@ -1 +1 @@\n-a\n+// b⟨U+000D⟩run()\n");
});

test("a patch keeps its lines, and no character that steers the text around it", async () => {
  const character = fc.oneof(fc.constantFrom("\n", "\r", "\u202e", "\u2066", "\u2028"), fc.string({ unit: "binary" }));
  await fc.assert(
    fc.property(fc.string({ unit: character }), (patch) => {
      const shown = visiblePatch(patch);
      expect(shown.split("\n")).toHaveLength(patch.split("\n").length);
      expect(shown).not.toMatch(/[\p{Bidi_Control}\r\u2028]/u);
    }),
  );
});
