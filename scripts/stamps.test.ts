import { mkdirSync, renameSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { createRepository } from "@/lib/testing/repository";
import { isInstalled, unlessCurrent } from "./stamps.mjs";

function newStep() {
  const { path: root, write } = createRepository({ "lib/a.ts": "a" });
  const work = vi.fn(async () => mkdirSync(path.join(root, "dist"), { recursive: true }));
  return { root, write, work, run: () => unlessCurrent({ root, inputs: ["lib", "absent"], output: "dist" }, work) };
}

test("a step runs again only when a source file's name or content changes", async () => {
  const { root, write, work, run } = newStep();
  await run();
  write({ "lib/a.ts": "a", "lib/a.test.ts": "test", "lib/testing/b.ts": "b", "README.md": "words" });
  await run();
  expect(work).toHaveBeenCalledTimes(1);
  write({ "lib/a.ts": "b" });
  await run();
  renameSync(path.join(root, "lib/a.ts"), path.join(root, "lib/b.ts"));
  await run();
  expect(work).toHaveBeenCalledTimes(3);
});

test("a step that broke off is not current, even for the inputs that it last finished with", async () => {
  const { write, work, run } = newStep();
  await run();
  write({ "lib/a.ts": "broken" });
  work.mockRejectedValueOnce(new Error("Broke off"));
  await expect(run()).rejects.toThrow("Broke off");
  write({ "lib/a.ts": "a" });
  await run();
  expect(work).toHaveBeenCalledTimes(3);
});

const one = { version: "1.0.0" };
const locked = { "": one, a: one, tool: { ...one, dev: true }, "other-system": { ...one, optional: true } };

test.each([
  ["all that this system needs", { a: one, tool: one }, true],
  ["another version", { a: { version: "0.9.0" }, tool: one }, false],
  ["no development packages", { a: one }, false],
  ["no record", undefined, false],
])("node_modules with %s", (_name, packages, current) => {
  const { path: root, write } = createRepository({ "package-lock.json": JSON.stringify({ packages: locked }) });
  write(packages ? { "node_modules/.package-lock.json": JSON.stringify({ packages }) } : {});
  expect(isInstalled(root)).toBe(current);
});
