import { expect, test } from "vitest";
import { treeRows } from "./tree-rows";

const files = ["README.md", "docs", "docs/a.md", "src/app/a.ts", "src/app/ui/b.ts"].map((path) => ({ path }));
const outline = (...closed) => treeRows(files, new Set(closed)).map(({ name, depth }) => " ".repeat(depth) + name);

test("a chain of folders shares a row, and a folder stands apart from the file that it replaces", () => {
  expect(outline()).toEqual(["README.md", "docs", "docs/", " a.md", "src/app/", " a.ts", " ui/", "  b.ts"]);
});

test("a closed folder hides all that is under it", () => {
  expect(outline("src/app/")).toEqual(["README.md", "docs", "docs/", " a.md", "src/app/"]);
});
