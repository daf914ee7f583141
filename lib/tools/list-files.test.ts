import { rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createToolRepository } from "@/lib/testing/file-tools";
import { scratchFolder } from "@/lib/testing/repository";
import { listFilesTool } from "./list-files";

const repository = createToolRepository({
  ".gitignore": "dist/\n",
  "app/[id]/page.tsx": "",
  "app/(shop)/cart.tsx": "",
  "src/a.ts": "",
  "src/deep/é.ts": "",
  "src/gone.ts": "",
});
repository.write({ "src/new.ts": "", "dist/built.ts": "", "odd\nname.md": "" });
rmSync(`${repository.path}/src/gone.ts`);

test.each([
  ["**/*.ts", ["src/a.ts", "src/deep/é.ts", "src/new.ts"]],
  ["*", [".gitignore", "app/", '"odd\\nname.md"', "src/"]],
  ["./src/*", ["src/a.ts", "src/deep/", "src/new.ts"]],
  ["src/deep/", ["src/deep/é.ts"]],
  ["**/{a,page}.{ts,tsx}", ["app/[id]/page.tsx", "src/a.ts"]],
  ["app/[id]/*", ["app/[id]/page.tsx"]],
  ["app/(shop)/*.tsx", ["app/(shop)/cart.tsx"]],
  ["*.ts", ["No files match *.ts. To look in every folder, use **/*.ts."]],
])("%s lists what is there now and is not ignored", async (pattern, expected) => {
  expect((await repository.call(listFilesTool, { pattern })).split("\n")).toEqual(expected);
});

test("a folder that became a link to the outside shows nothing beneath it", async () => {
  const outside = scratchFolder();
  writeFileSync(`${outside}/a.txt`, "");
  const linked = createToolRepository({ "docs/a.txt": "" });
  rmSync(`${linked.path}/docs`, { recursive: true });
  linked.link("docs", outside);
  expect(await linked.call(listFilesTool, { pattern: "**" })).toBe("docs");
});

test("a submodule is listed as a folder", async () => {
  const outer = createToolRepository();
  outer.git("update-index", "--add", "--cacheinfo", `160000,${outer.git("rev-parse", "HEAD")},vendor`);
  outer.git("update-index", "--skip-worktree", "vendor");
  expect(await outer.call(listFilesTool, { pattern: "*" })).toBe("README.md\nvendor/");
});

test("a long list says that it was cut", async () => {
  const large = createToolRepository();
  large.write(Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`many/${index}`, ""])));
  const lines = (await large.call(listFilesTool, { pattern: "many/**" })).split("\n");
  expect(lines).toHaveLength(501);
  expect(lines.at(-1)).toContain("The first 500 of 600 paths");
});

test("a glob that would backtrack for hours is stopped", async () => {
  const slow = createToolRepository({ ["a".repeat(200)]: "" });
  await expect(slow.call(listFilesTool, { pattern: `${"*a".repeat(20)}b` })).rejects.toThrow("Use fewer wildcards");
});
