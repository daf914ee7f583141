import { applyPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { textPatch } from "./text-patch";
import { documentStep, faultIn, recordStep, toTyped } from "./typed-values";

test("a value that is shown in the form and sent back is the same text", async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.json({ maxDepth: 2 }), fc.bigInt().map(String)), (json) => {
      expect(recordStep("ticket", new Map([["a", toTyped(json)]])).fields).toBe(`{"a":${json}}`);
    }),
  );
});

test("an absent field is removed, and not set to null", () => {
  const edited = new Map(Object.entries({ gone: toTyped(null), empty: toTyped("null") }));
  expect(recordStep("ticket", edited)).toMatchObject({ fields: '{"empty":null}', remove: ["gone"] });
});

test("JSON that would spill into another field is a fault", () => {
  expect(faultIn({ form: "json", text: '1, "other": 2' })).toContain("not JSON");
});

test("a document keeps its line endings", () => {
  expect(documentStep("notes", "a\r\n", "a\nb\n").text).toBe("a\r\nb\r\n");
  expect(documentStep("notes", "a\n", "a\nb\n").text).toBe("a\nb\n");
});

test.each([3, 1500])("the diff of %i rewritten lines leads from one text to the other", (count) => {
  const [before, after] = ["old", "new"].map((word) => Array.from({ length: count }, (_, n) => word + n).join("\n"));
  expect(applyPatch(before, textPatch(before, after, 3))).toBe(after);
});
