import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openRepository, scratchFolder } from "@/lib/testing/repository";
import { firstMarkerLine, fromStored, hunksIn, take, toEditor, toStored } from "./hunks";

const folder = openRepository(scratchFolder());

function conflictOf(base, branch, proposal) {
  folder.write({ base, branch, proposal });
  const labels = ["-L", "1a2b", "-L", "base", "-L", "3c4d"];
  const args = ["merge-file", "--stdout", ...labels, "branch", "base", "proposal"];
  const merged = spawnSync("git", args, { cwd: folder.path, encoding: "utf8" }).stdout;
  const side = (text) => ({ exists: true, text });
  return toEditor({ editable: true, base: side(base), branch: side(branch), proposal: side(proposal), merged });
}

function takeAll(texts, ...sides) {
  let text = texts.merged;
  for (const hunk of hunksIn(text, texts).toReversed()) {
    text = text.slice(0, hunk.from) + take(hunk, sides, text, texts) + text.slice(hunk.to);
  }
  return toStored(text, texts);
}

describe("taking a side", () => {
  it("gives that side byte for byte, whatever its line endings", async () => {
    const lines = (word) =>
      fc.array(fc.constantFrom(word, `${word} too`, `${word}\rsplit`), { minLength: 1, maxLength: 3 });
    const file = (word) =>
      fc
        .tuple(lines(word), fc.constantFrom("\n", "\r\n"), fc.boolean())
        .map(([words, ending, isEnded]) => words.join(ending) + (isEnded ? ending : ""));
    await fc.assert(
      fc.property(file("base"), file("theirs"), file("ours"), (base, branch, proposal) => {
        const texts = conflictOf(base, branch, proposal);
        expect([takeAll(texts, "branch"), takeAll(texts, "proposal")]).toEqual([branch, proposal]);
        expect(fromStored(toStored(texts.merged, texts), texts)).toBe(texts.merged);
      }),
    );
  });

  it.each([
    ["LF", ["a\nx\nz\n", "a\nb\nz\n", "a\nc\nz\n"], "a\nb\nc\nz\n"],
    ["CRLF with no final newline", ["a\r\nx", "a\r\nb", "a\r\nc"], "a\r\nb\r\nc"],
    ["CRLF, added by both", ["", "b\r\n", "c\r\n"], "b\r\nc\r\n"],
    ["a side that deleted the lines", ["a\nx\n", "a\nb", "a\n"], "a\nb"],
  ])("keeps both in order: %s", (_name, versions, both) => {
    expect(takeAll(conflictOf(...versions), "branch", "proposal")).toBe(both);
  });

  it("is not misled by a heading's underline", () => {
    const texts = conflictOf("x\n", "Install\n=======\nb\n", "c\n");
    expect([takeAll(texts, "branch"), takeAll(texts, "proposal")]).toEqual(["Install\n=======\nb\n", "c\n"]);
  });
});

describe("markers", () => {
  it("name the sides, and add no final newline", () => {
    expect(conflictOf("x", "b", "c").merged).toBe("<<<<<<< branch\nb\n=======\nc\n>>>>>>> proposal");
  });

  it.each([
    ["<<<<<<< branch\nb\n", 1],
    ["b\n=======\nc\n", 2],
    ["b\nc\n>>>>>>> proposal", 3],
    ["b\n==========\nc <<<<<<< d\n", null],
  ])("are found in what is left of a hunk: %j", (text, line) => {
    expect(firstMarkerLine(text, { branch: "b\n", proposal: "c\n" })).toBe(line);
  });

  it("that the file held already are its content", () => {
    const page = "<<<<<<< HEAD\nmine\n=======\nyours\n>>>>>>> topic\n";
    const texts = conflictOf(`${page}x\n`, `${page}b\n`, `${page}c\n`);
    expect(takeAll(texts, "proposal")).toBe(`${page}c\n`);
    expect(firstMarkerLine(`${page}c\n`, texts)).toBeNull();
  });
});
