import { expect, test } from "vitest";
import { compilePattern, compileSchema } from "./output-matchers";

test.each([
  ["b+", "abbc", true],
  ["(?i)ÉTÉ", "cet été", true],
  ["^two$", "one\ntwo", false],
  ["(?m)^two$", "one\ntwo", true],
])("the pattern %s on %j is %s", (pattern, text, matches) => {
  expect(compilePattern(pattern)(text)).toBe(matches);
});

test("a schema's patterns are RE2 too, and each keeps its own", () => {
  const validate = compileSchema({ properties: { a: { pattern: "^(a+)+$" }, b: { pattern: "^b$" } } });
  expect(validate({ a: "aa", b: "b" })).toBeNull();
  expect(validate({ a: `${"a".repeat(5000)}!` })).toContain("output/a must match pattern");
  expect(() => compileSchema({ pattern: "(a)\\1" })).toThrow();
});

test("a schema is read as draft 2020-12 unless it names draft 7", () => {
  const pair = [{ type: "string" }, { type: "number" }];
  expect(compileSchema({ prefixItems: pair })(["a", "b"])).toBe("output/1 must be number");
  expect(compileSchema({ $schema: "http://json-schema.org/draft-07/schema#", items: pair })(["a", "b"])).toBe(
    "output/1 must be number",
  );
  expect(() => compileSchema({ items: pair })).toThrow("schema is invalid");
});

test("formats are checked", () => {
  expect(compileSchema({ format: "date" })("2027-02-30")).toBe('output must match format "date"');
});

test("two schemas may share an $id", () => {
  expect(compileSchema({ $id: "urn:test:a", type: "string" })("a")).toBeNull();
  expect(compileSchema({ $id: "urn:test:a", type: "number" })("a")).toBe("output must be number");
});

test("neither $async nor an inherited property passes a value", () => {
  expect(compileSchema({ $async: true, type: "string" })(1)).toBe("output must be string");
  expect(compileSchema({ required: ["constructor"] })({})).toContain("required property");
});

test("a reference to another document is refused, not fetched", () => {
  expect(() => compileSchema({ $ref: "other.json" })).toThrow("can't resolve reference");
});
