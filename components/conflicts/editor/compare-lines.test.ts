import { expect, it } from "vitest";
import { followLine, newLines } from "./compare-lines";

const [FROM, TO] = ["a\nb\nc\nd\n", "new\na\nb\nD\n"];

it("numbers the lines that only the second text has", () => {
  expect([newLines(FROM, TO), newLines(TO, FROM)]).toEqual([
    [1, 4],
    [3, 4],
  ]);
});

it("follows a line past insertions, and to the place of one that is gone", () => {
  expect([1, 2, 3, 4].map((line) => followLine(FROM, TO, line))).toEqual([2, 3, 4, 4]);
});
