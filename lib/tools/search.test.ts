import { rmSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { rememberSecret } from "@/lib/platform/masking";
import { createToolRepository } from "@/lib/testing/file-tools";
import { scratchFolder } from "@/lib/testing/repository";
import { shownName } from "./result-lines";
import { searchTool } from "./search";

const repository = createToolRepository({
  "src/a.ts": "first\nconst needle1 = 1;\r\n",
  "src/[id]/é.ts": "NEEDLE --flag café",
  "kept.log": "needle2\n",
  "image.png": "needle\0",
});
repository.write({ ".gitignore": "*.log\n", "ignored.log": "needle3\n", "new.ts": "needle4\n" });
repository.fifo("pipe");

test.each([
  [{ pattern: "needle\\d?" }, ["kept.log:1:needle2", "new.ts:1:needle4", "src/a.ts:2:const needle1 = 1;"]],
  [{ pattern: "(?i)needle", path: "src/[id]" }, ["src/[id]/é.ts:1:NEEDLE --flag café"]],
  [{ pattern: "--flag café" }, ["src/[id]/é.ts:1:NEEDLE --flag café"]],
  [{ pattern: "needle", path: "ignored.log" }, ["ignored.log:1:needle3"]],
  [{ pattern: "needle", path: "pipe" }, ["No matches."]],
  [{ pattern: "repositoryformatversion" }, ["No matches."]],
])("%o finds lines in tracked and new text files", async (input, expected) => {
  expect((await repository.call(searchTool, input)).split("\n")).toEqual(expected);
});

test.each([
  [{ pattern: "open(" }, "missing closing parenthesis"],
  [{ pattern: "a\nb" }, "pattern: Give a pattern on one line"],
  [{ pattern: "a", path: "nowhere" }, "nowhere does not exist"],
])("%o is refused with its cause", async (input, message) => {
  await expect(repository.call(searchTool, input)).rejects.toThrow(message);
});

test("a nested repository is searched too", async () => {
  const outer = createToolRepository();
  outer.git("init", "--quiet", "inner");
  outer.write({ "inner/a.txt": "needle\n" });
  expect(await outer.call(searchTool, { pattern: "needle" })).toBe("inner/a.txt:1:needle");
});

test("nothing is read through a link, even where git remembers a folder", async () => {
  const outside = scratchFolder();
  writeFileSync(`${outside}/a.txt`, "private\n");
  writeFileSync(`${outside}/b.log`, "private\n");
  const linked = createToolRepository({ "docs/a.txt": "public\n", "docs/b.log": "public\n" });
  linked.write({ ".gitignore": "*.log\n" });
  rmSync(`${linked.path}/docs`, { recursive: true });
  linked.link("docs", outside);
  linked.link("file.txt", `${outside}/a.txt`);
  expect(await linked.call(searchTool, { pattern: "private" })).toBe("No matches.");
});

test("many matches are cut, with a note", async () => {
  const large = createToolRepository();
  large.write(Object.fromEntries(Array.from({ length: 250 }, (_, index) => [`many/${index}`, "needle\n"])));
  const lines = (await large.call(searchTool, { pattern: "needle" })).split("\n");
  expect(new Set(lines).size).toBe(201);
  expect(lines.at(-1)).toContain("Only the first 200 matches");
});

test("a long line is cut with no half of a secret, and an oversize file is counted", async () => {
  rememberSecret("sk-search-0123456789abcdef");
  const large = createToolRepository();
  large.write({
    long: `${"x".repeat(290)}sk-search-0123456789abcdef${"x".repeat(5000)}`,
    huge: "x".repeat(limits.toolFileBytes + 1),
  });
  expect((await large.call(searchTool, { pattern: "xxx" })).split("\n")).toEqual([
    `long:1:${"x".repeat(290)}[masked]xx [line cut]`,
    expect.stringContaining("too large to search, which may also match: 1"),
  ]);
});

test("a search that git never finishes ends at the time limit, or on cancel", async () => {
  const stuck = createToolRepository();
  stuck.fifo(".gitignore");
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(AbortSignal.abort());
  onTestFinished(() => timeout.mockRestore());
  await expect(stuck.call(searchTool, { pattern: "a" })).rejects.toThrow("longer than 30 seconds");

  const cancel = new AbortController();
  const searching = stuck.call(searchTool, { pattern: "a" }, cancel.signal);
  cancel.abort(new Error("Cancelled"));
  await expect(searching).rejects.toThrow("Cancelled");
});

test("a match is shown at its file and line, whatever the file is called", async () => {
  const name = fc.string({ unit: fc.constantFrom(...'a:1 \n"*-é'), minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.property(fc.dictionary(name, fc.nat(20), { minKeys: 8 }), async (places) => {
      const entries = Object.entries(places);
      const named = createToolRepository(
        Object.fromEntries(entries.map(([file, above]) => [file, `${"\n".repeat(above)}2:pin`])),
      );
      const found = (await named.call(searchTool, { pattern: "pin" })).split("\n");
      expect(found.sort()).toEqual(entries.map(([file, above]) => `${shownName(file)}:${above + 1}:2:pin`).sort());
    }),
    { numRuns: 3 },
  );
});
