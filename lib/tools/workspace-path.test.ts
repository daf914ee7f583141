import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { realpath } from "node:fs/promises";
import path from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createToolRepository } from "@/lib/testing/file-tools";
import { scratchFolder } from "@/lib/testing/repository";
import { editFileTool } from "./edit-file";
import { listFilesTool } from "./list-files";
import { readFileTool } from "./read-file";
import { searchTool } from "./search";
import { confinePath } from "./workspace-path";
import { writeFileTool } from "./write-file";

const outside = scratchFolder();
writeFileSync(`${outside}/secret.txt`, "private");

const repository = createToolRepository({ "src/a.txt": "inside\n", "src/deep/b.txt": "deep\n" });
repository.link("to-file", `${outside}/secret.txt`);
repository.link("to-folder", `../${path.basename(outside)}`);
repository.link("dangling", `${outside}/new.txt`);
repository.link("chain", "to-file");
repository.link("alias", "src/a.txt");
repository.link("absolute-alias", `${repository.path}/src`);
repository.link("deep", "src/deep");
repository.link("to-git", ".git");
repository.link("loop", "loop");

describe.each([
  `../${path.basename(outside)}/secret.txt`,
  `src/../../${path.basename(outside)}/secret.txt`,
  `${outside}/secret.txt`,
  `${repository.path}-sibling/file.txt`,
  "to-file",
  "chain",
  "dangling",
  "to-folder/secret.txt",
  "to-folder/new/file.txt",
  "missing/../to-folder/secret.txt",
])("a path that leaves the workspace (%#)", (given) => {
  test.each([
    ["read_file", readFileTool, { path: given }],
    ["write_file", writeFileTool, { path: given, content: "changed" }],
    ["edit_file", editFileTool, { path: given, old_text: "private", new_text: "changed" }],
    ["search", searchTool, { path: given, pattern: "private" }],
    ["list_files", listFilesTool, { pattern: given }],
  ])("is refused by %s", async (_name, tool, input) => {
    await expect(repository.call(tool, input)).rejects.toThrow("outside the workspace");
    expect(readdirSync(outside)).toEqual(["secret.txt"]);
    expect(readFileSync(`${outside}/secret.txt`, "utf8")).toBe("private");
  });
});

test.each(["alias", "absolute-alias/a.txt", "deep/../a.txt", "./src//a.txt"])(
  "%s stays inside, and works",
  async (given) => {
    expect(await repository.call(readFileTool, { path: given })).toBe("inside\n");
  },
);

test("an absolute path works, also where the workspace is reached through a link", async () => {
  const linked = `${repository.path}/absolute-alias`;
  expect(await confinePath(linked, `${linked}/a.txt`)).toMatchObject({ relative: "a.txt" });
});

test("a loop of links is named", async () => {
  await expect(repository.call(readFileTool, { path: "loop" })).rejects.toThrow("loop of symbolic links");
});

test.each([".git/hooks/pre-commit", ".GIT/hooks/pre-commit", "to-git/hooks/pre-commit", "src/.git"])(
  "nothing is written to %s",
  async (given) => {
    await expect(repository.call(writeFileTool, { path: given, content: "" })).rejects.toThrow("inside .git");
    expect(existsSync(`${repository.path}/${given}`)).toBe(false);
  },
);

test("a NUL in a path is refused by name", async () => {
  await expect(repository.call(readFileTool, { path: "a\0b" })).rejects.toThrow("path: Leave out the NUL");
});

test("an accepted path is inside the workspace, and is where the kernel would go", async () => {
  const name = fc.constantFrom("..", ".", "src", "deep", "a.txt", "alias", "absolute-alias", "to-folder", "chain");
  await fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 5 }), async (names) => {
      const given = names.join("/");
      const accepted = await confinePath(repository.path, given).catch(() => undefined);
      const real = await realpath(`${repository.path}/${given}`).catch(() => undefined);
      if (real !== undefined) {
        expect(accepted?.absolute).toBe(`${real}/`.startsWith(`${repository.path}/`) ? real : undefined);
      }
      expect(accepted?.relative ?? "").not.toMatch(/^\.\./);
    }),
    { numRuns: 500 },
  );
});
