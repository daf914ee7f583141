import * as fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "@/lib/base/limits";
import { ChangeStepStatus } from "@/prisma/generated/enums";
import { isSame, jsonPatch, matchOf, reversed } from "./edits";
import { fieldTexts, parseObject } from "./exact-json";
import { actionsOf, statusOf } from "./states";

test.each([
  ["1.0", "1", true],
  ["1e3", "1000", true],
  ['{"a":1,"b":[2]}', '{"b":[2],"a":1}', true],
  ['"\\u00e9"', '"é"', true],
  ["9007199254740993", "9007199254740992", false],
  ["0.10000000000000000001", "0.1", false],
  ["1", '"1"', false],
  ["[1,2]", "[2,1]", false],
  ["[]", "{}", false],
  ["null", null, false],
])("the field values %s and %s are the same: %s", (first, second, same) => {
  expect(isSame("field", first, second)).toBe(same);
});

test("a document is compared as text, even when it looks like JSON", () => {
  expect(isSame(null, "1.0", "1")).toBe(false);
});

test("any value and any integer comes out as it went in", async () => {
  await fc.assert(
    fc.property(fc.json({ maxDepth: 3 }), fc.bigInt(), (json, integer) => {
      const texts = fieldTexts(parseObject(`{"value":${json},"integer":${integer}}`));
      expect([...texts.values()]).toEqual([json, String(integer)]);
    }),
  );
});

test("fields that no resource could hold are refused before they are parsed", () => {
  const fields = { a: "x".repeat(limits.resourceBytes) };
  expect(() => parseObject(JSON.stringify(fields))).toThrow("resource limit of 1 MB");
  expect(() => fieldTexts(fields)).toThrow("resource limit of 1 MB");
});

test("a patch's pointer leads to its own field, whatever the field is called", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'~/01a"\\') }), (field) => {
      const [{ path }] = JSON.parse(jsonPatch([{ field, before: null, after: "1" }]));
      const steps = path.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
      expect(steps).toEqual(["", field]);
    }),
  );
});

test("a source matches before, after or neither, by the edited fields alone", () => {
  const edits = [
    { field: "a", before: "1", after: "2" },
    { field: "b", before: null, after: "null" },
  ];
  const match = (json, given = edits) => matchOf(given, fieldTexts(parseObject(json)));
  expect(['{"a":1,"c":0}', '{"a":2,"b":null}', '{"a":2}'].map((json) => match(json))).toEqual([
    "before",
    "after",
    "neither",
  ]);
  expect(match('{"a":1}', reversed(edits))).toBe("after");
});

test("a patch adds, replaces and removes, and escapes its paths", () => {
  const patch = jsonPatch([
    { field: "a/b", before: null, after: "null" },
    { field: "~1", before: "1", after: "2" },
    { field: 'say "c"', before: "null", after: null },
  ]);
  expect(JSON.parse(patch)).toEqual([
    { op: "add", path: "/a~1b", value: null },
    { op: "replace", path: "/~01", value: 2 },
    { op: "remove", path: '/say "c"' },
  ]);
});

test("a change is applied only when every step is, and one in doubt can only be reconciled", async () => {
  const anyStep = fc.record({ status: fc.constantFrom(...Object.values(ChangeStepStatus)) });
  await fc.assert(
    fc.property(fc.array(anyStep, { minLength: 1, maxLength: 4 }), (steps) => {
      const status = statusOf(steps);
      const inDoubt = steps.some((step) => ["writing", "uncertain"].includes(step.status));
      expect(status === "applied").toBe(steps.every((step) => step.status === "applied"));
      expect(actionsOf({ status, steps, dismissedBy: null }).join() === "reconcile").toBe(inDoubt);
    }),
  );
});
