import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createRepository } from "@/lib/testing/repository";
import { listTree } from "./read-files";

/** Among them, what looks like a part of git's own record, or like a pattern. */
const name = fc.string({
  unit: fc.constantFrom(...'a:1 \t\n\r"\\*-é要', "100644 blob 1a 7\t"),
  minLength: 1,
  maxLength: 6,
});

const entries = fc.dictionary(name, fc.option(fc.nat(20_000), { freq: 3 }), { minKeys: 8, maxKeys: 12 });

test("a tree lists each name as it was written, with its kind and size, and finds each by that name", async () => {
  await fc.assert(
    fc.property(entries, async (given) => {
      const written = Object.entries(given).map(([name, bytes]) => ({
        name,
        bytes,
        kind: bytes === null ? "folder" : "file",
      }));
      const files = written.map(({ name, bytes }) => [bytes === null ? `${name}/a` : name, "x".repeat(bytes ?? 1)]);
      const gitDir = `${createRepository(Object.fromEntries(files)).path}/.git`;
      const listed = await listTree(gitDir, "HEAD");
      expect(new Set(listed.map(({ object, ...entry }) => entry))).toEqual(new Set(written));
      for (const entry of listed) {
        expect(await listTree(gitDir, "HEAD", entry.name)).toEqual([entry]);
      }
    }),
    { numRuns: 5 },
  );
});
