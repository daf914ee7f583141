import { chmodSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { createToolRepository } from "@/lib/testing/file-tools";
import { editFileTool } from "./edit-file";

const repository = createToolRepository();
const edit = (input: object) => repository.call(editFileTool, { path: "file", ...input });

test("an edit says where it was made, and keeps the file's mode", async () => {
  repository.write({ file: "one\ntwo\ntwo\n" });
  chmodSync(`${repository.path}/file`, 0o755);
  expect(await edit({ old_text: "two", new_text: "2", replace_all: true })).toBe(
    "Edited file: 2 replacements, from line 2.",
  );
  expect(repository.read("file").toString()).toBe("one\n2\n2\n");
  expect(statSync(`${repository.path}/file`).mode & 0o777).toBe(0o755);
});

test.each([
  ["occurs more than once", "two\ntwo\n", "two"],
  ["is not in the file", "one\n", "two"],
  ["old_text: Give the text to replace", "one\n", ""],
  ["is a binary file", "two\0", "two"],
])("a refused edit changes nothing: %s", async (message, content, old_text) => {
  repository.write({ file: content });
  await expect(edit({ old_text, new_text: "2" })).rejects.toThrow(message);
  expect(repository.read("file").toString()).toBe(content);
});

test("git's own files cannot be edited", async () => {
  await expect(edit({ path: ".git/HEAD", old_text: "main", new_text: "other" })).rejects.toThrow("inside .git");
});
