import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseLooseJson } from "./parse-json";
import { plainValue, TextFault } from "./written";

const read = (text) => plainValue(parseLooseJson(text));

function attempt(parse, text) {
  try {
    return { value: parse(text) };
  } catch (error) {
    return { error };
  }
}

test("any JSON reads as JSON.parse reads it, whatever lies between its lines", async () => {
  const gap = fc.constantFrom("\n", "\r\n", "\r", ' // a "b\n', " /* ] \n */", "# {\r", "\u00a0\t");
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), gap, (value, between) => {
      const json = JSON.stringify(value, null, 1);
      expect(read(json.replaceAll("\n", between))).toEqual(JSON.parse(json));
    }),
    { numRuns: 300 },
  );
});

test("with no comment or trailing comma, it takes just what JSON.parse takes, and places each fault", async () => {
  const unit = fc.constantFrom(...'[[]]{},,:"\\-.e01 \n', '"a"', '"b":', "true", "null", "__proto__");
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 7 }), (text) => {
      const { value, error } = attempt(read, text);
      fc.pre(!/,\s*[\]}]/.test(text));
      expect(value).toEqual(attempt(JSON.parse, text).value);
      expect(error === undefined || (error instanceof TextFault && error.offset <= text.length)).toBe(true);
    }),
    { numRuns: 2000 },
  );
});

test("a key cannot set a prototype", () => {
  expect(Object.keys(read('{"__proto__": {"admin": true}}'))).toEqual(["__proto__"]);
});
