import { chmodSync, existsSync, lstatSync } from "node:fs";
import { expect, test } from "vitest";
import { limits } from "@/lib/base/limits";
import { createToolRepository } from "@/lib/testing/file-tools";
import { writeFileTool } from "./write-file";

const repository = createToolRepository({ "bin/run.sh": "a much longer script\n" });
const write = (path: string, content = "text\n") => repository.call(writeFileTool, { path, content });

test("a new file gets its folders and exactly the content given", async () => {
  expect(await write("new/odd name/é.txt", "é\r\n")).toBe("Created new/odd name/é.txt (4 bytes).");
  expect(repository.read("new/odd name/é.txt").toString()).toBe("é\r\n");
});

test("a replaced file keeps its mode", async () => {
  chmodSync(`${repository.path}/bin/run.sh`, 0o750);
  expect(await write("bin/run.sh")).toMatch(/^Replaced/);
  expect(repository.read("bin/run.sh").toString()).toBe("text\n");
  expect(lstatSync(`${repository.path}/bin/run.sh`).mode & 0o777).toBe(0o750);
});

test("a link that stays inside is written through, and stays a link", async () => {
  repository.link("current", "notes/today.md");
  await write("current");
  expect(repository.read("notes/today.md").toString()).toBe("text\n");
  expect(lstatSync(`${repository.path}/current`).isSymbolicLink()).toBe(true);
});

test("content past the limit leaves nothing behind", async () => {
  await expect(write("big/file", "x".repeat(limits.toolFileBytes + 1))).rejects.toThrow("limit of 10 MB");
  expect(existsSync(`${repository.path}/big`)).toBe(false);
});

repository.fifo("pipe");

test.each([
  ["is a folder", "bin"],
  ["is a folder", "."],
  ["names a folder", "docs/"],
  ["has a file where a folder should be", "bin/run.sh/child"],
  ["is a pipe", "pipe"],
  ["is too long", "n".repeat(300)],
])("a path that %s is refused", async (message, path) => {
  await expect(write(path)).rejects.toMatchObject({ name: "ReinsError", message: expect.stringContaining(message) });
});
