import * as fc from "fast-check";
import { expect, test } from "vitest";
import { replaceText } from "./replace-text";

const replace = (file: string, oldText: string, newText: string, all = false) =>
  replaceText(Buffer.from(file), { oldText, newText, all }).bytes.toString();

test.each([
  ["dollar signs are plain text", "a b", "b", "$& $1 $$", "a $& $1 $$"],
  ["dollar signs are plain text under CRLF", "a b\r\n", "b", "$&\n$$", "a $&\r\n$$\r\n"],
  ["old text is not a pattern", "ab a.", "a.", "x", "ab x"],
  ["a byte-order mark stays", "\uFEFFé one", "é one", "ü two", "\uFEFFü two"],
  ["LF matches CRLF", "a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\nc\r\n"],
  ["lines added to a CRLF file get CRLF", "a\r\nb\r\n", "b", "b\nc", "a\r\nb\r\nc\r\n"],
  ["a leading LF takes its CR along", "a\r\nb\r\n", "\nb", "", "a\r\n"],
  ["mixed endings stay as they were", "a\r\nb\nc\nd\r\n", "b\nc", "x\ny", "a\r\nx\ny\nd\r\n"],
  ["a CR that is spelled out is taken literally", "a\r\nb\r\n", "a\r\n", "a\n", "a\nb\r\n"],
])("%s", (_name, file, oldText, newText, expected) => {
  expect(replace(file, oldText, newText)).toBe(expected);
});

test.each([
  ["first at lines 1, 3", "x\ny\nx\n", "x", "z"],
  ["first at lines 1, 3", "a\nb\na\r\nb\r\n", "a\nb", "z"],
  ["more than once", "aaa", "aa", "z"],
  ["at line 2 differs only in spaces", "top\n\tif (a) {\n\t\tb\n", "  if (a) {\n    b", "z"],
  ["not UTF-8", "café", "caf\uFFFD", "z"],
  ["Read the file again", "a", "b", "z"],
  ["are the same", "a", "a", "a"],
])("a refusal says what to mend: %s", (message, file, oldText, newText) => {
  expect(() => replace(file, oldText, newText)).toThrow(message);
});

test("a result past the limit is refused before it is built", () => {
  expect(() => replace("x".repeat(100_000), "x", "y".repeat(100_000), true)).toThrow("limit of 10 MB");
});

test("all bytes around a match stay, whatever they are", async () => {
  const bytes = fc
    .array(fc.constantFrom(0x0d, 0x0a, 0x61, 0xe9, 0xff, 0xef, 0xbb, 0xbf))
    .map((list) => Buffer.from(list));
  await fc.assert(
    fc.property(bytes, bytes, fc.string(), (before, after, newText) => {
      const around = (text: string) => Buffer.concat([before, Buffer.from(text), after]);
      expect(replaceText(around("<öld>"), { oldText: "<öld>", newText, all: false }).bytes).toEqual(around(newText));
    }),
  );
});

test("editing a CRLF file is editing its LF twin", async () => {
  const text = (minLength: number) => fc.string({ unit: fc.constantFrom("a", "b", "\n"), minLength });
  const crlf = (lf: string) => lf.replaceAll("\n", "\r\n");
  await fc.assert(
    fc.property(text(0), text(1), text(0), (start, oldText, newText) => {
      fc.pre(oldText !== newText);
      const file = `${start}${oldText}\n`;
      expect(replace(crlf(file), oldText, newText, true)).toBe(crlf(file.replaceAll(oldText, newText)));
    }),
  );
});
