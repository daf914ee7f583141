import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rememberSecret } from "../masking";
import { CapturedOutput } from "./captured-output";

const SECRET = "SECRET-QWZX-QWZX-QWZX";
rememberSecret(SECRET);

function capture(text: string, chunkChars = text.length) {
  const output = new CapturedOutput();
  for (let start = 0; start < text.length; start += chunkChars) {
    output.append(text.slice(start, start + chunkChars));
  }
  return output;
}

test("escape codes go, however the text arrives", () => {
  expect(capture("\x1b[1;31mred\x1b[0m \x1b]8;;file:///a\x07link\n", 1).text(100)).toBe("red link\n");
});

test.each([`SECRET-\x1b[31mQWZX\x1b[0m-QWZX-QWZX`, `\x1b[${SECRET}`])(
  "escape codes do not unmask a secret: %j",
  (text) => {
    expect(capture(text).text(100)).not.toContain("QWZX");
  },
);

test("no part of a secret shows, wherever chunks and cuts fall", async () => {
  const line = fc.constantFrom(SECRET, `${SECRET}\n`, `${"\x1b[0m".repeat(40)}${SECRET}\n`);
  const chars = fc.oneof(fc.integer({ min: 0, max: 5000 }), fc.integer({ min: 300_000, max: 600_000 }));
  await fc.assert(
    fc.property(line, chars, fc.nat(200), fc.integer({ min: 7, max: 70_000 }), (repeated, length, shift, chunk) => {
      const output = capture(".".repeat(shift) + repeated.repeat(length / repeated.length), chunk);
      const text = output.text(1000);
      expect(text.length).toBeLessThanOrEqual(1000);
      expect(text + output.latest()).not.toMatch(/[A-Z]/);
    }),
    { numRuns: 50 },
  );
});

test("what is held stays small, and what is left out is counted", () => {
  const output = capture(`first${"x".repeat(5_000_000)}last\n`, 65_536);
  expect(JSON.stringify(output).length).toBeLessThan(500_000);
  const [, head = "", leftOut, tail = ""] = /^(firstx+)\n\[(\d+) .*\]\n(x+last\n)$/.exec(output.text(1000)) ?? [];
  expect(head.length + Number(leftOut) + tail.length).toBe(5_000_010);
});
