import { expect, test } from "vitest";
import { canonicalJson } from "./canonical-json";

test("the bytes that stored hashes were taken of stay as they are", () => {
  const value = {
    b: [1e21, 0.1, -0, undefined],
    10: 'é\n"\u2028😀',
    9: null,
    a: undefined,
    B: { é: true, z: new Date(0) },
  };
  expect(canonicalJson(value)).toBe(
    '{"10":"é\\n\\"\u2028😀","9":null,"B":{"z":"1970-01-01T00:00:00.000Z","é":true},"b":[1e+21,0.1,0,null]}',
  );
});

test("half of a character, in a key or in a text, is replaced and not refused", () => {
  expect(canonicalJson({ "\ud83d": ["a\ude00"] })).toBe('{"\ufffd":["a\ufffd"]}');
});
