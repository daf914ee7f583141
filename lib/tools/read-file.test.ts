import { expect, test } from "vitest";
import { limits } from "@/lib/base/limits";
import { rememberSecret } from "@/lib/platform/masking";
import { createToolRepository } from "@/lib/testing/file-tools";
import { readFileTool } from "./read-file";
import { RESULT_CHARS } from "./result-lines";

const repository = createToolRepository({ "src/three.txt": "one\n\ttwo é\nthree\n", empty: "" });
const read = (input: object) => repository.call(readFileTool, input);

test("a short file comes back as it is", async () => {
  expect(await read({ path: "src/three.txt" })).toBe("one\n\ttwo é\nthree\n");
  expect(await read({ path: "empty" })).toBe("[The file is empty.]");
});

test("offset and limit choose lines", async () => {
  expect(await read({ path: "src/three.txt", offset: 2, limit: 1 })).toBe(
    "\ttwo é\n[Lines 2 to 2 of 3. Continue with offset 3.]",
  );
  expect(await read({ path: "src/three.txt", offset: 3 })).toBe("three\n[Lines 3 to 3 of 3.]");
  await expect(read({ path: "src/three.txt", offset: 4 })).rejects.toThrow("offset: The file has 3 lines");
});

test("following the notes reads all of a long file, each line once", async () => {
  const lines = Array.from({ length: 9000 }, (_, index) => `line number ${index}`);
  repository.write({ long: lines.join("\n") });
  const seen = [];
  for (let offset = 1; offset > 0;) {
    const part = await read({ path: "long", offset });
    expect(part.length).toBeLessThanOrEqual(limits.toolResultChars);
    seen.push(...part.split("\n").slice(0, -1));
    offset = Number(/offset (\d+)/.exec(part)?.[1]);
  }
  expect(seen).toEqual(lines);
});

test("a line too long to show is cut, and never in the middle of a secret", async () => {
  rememberSecret("sk-read-0123456789abcdef");
  repository.write({ minified: `${"x".repeat(RESULT_CHARS - 10)}sk-read-0123456789abcdef${"y".repeat(99)}\nnext\n` });
  const part = await read({ path: "minified" });
  expect(part).toMatch(/is cut here.*Continue with offset 2/);
  expect(part).not.toContain("sk-read");
});

repository.write({ image: Buffer.from([137, 80, 0, 1]), huge: "x".repeat(limits.toolFileBytes + 1) });
repository.fifo("pipe");

test.each([
  ["missing", "does not exist"],
  ["src", "is a folder"],
  ["empty/child", "has a file where a folder should be"],
  ["image", "is a binary file"],
  ["huge", "limit of 10 MB"],
  ["pipe", "is a pipe"],
])("%s is refused: %s", async (path, message) => {
  await expect(read({ path })).rejects.toMatchObject({ name: "ReinsError", message: expect.stringContaining(message) });
});
