// Each reader of git's output, held to what was put into a real repository under awkward names.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { layoutOf } from "@/lib/projects/workspaces/layout";
import { createRepository } from "@/lib/testing/repository";
import { addedText } from "./added-text";
import { changedFiles } from "./changed-files";
import { readPatch, readWholePatch } from "./diffs/read-patch";
import { mergeOnto } from "./landing/merge";

const name = fc.string({ unit: fc.constantFrom(..."a:1 \t\n\r\"'\\*-é要\u2028"), minLength: 1, maxLength: 6 });

/** Lines that look like git's own. */
const line = fc.constantFrom(
  "a",
  "",
  "+b",
  "++ b/a",
  "@@ -1 +1 @@",
  "diff --git a/a b/a",
  "index 1..2",
  "Binary files a",
  "c\r",
);

const files = fc.dictionary(name, fc.array(line, { minLength: 1 }), { minKeys: 8, maxKeys: 12 });

const RUNS = { numRuns: 3 };

function written(given, ending = "") {
  return Object.fromEntries(Object.entries(given).map(([path, lines]) => [path, `${lines.join("\n")}\n${ending}`]));
}

test("a commit's files, counts, patches and added lines are those that were written", async () => {
  await fc.assert(
    fc.property(files, name, async (given, renamed) => {
      const repository = createRepository({ old: "Kept as it is.\n" });
      const [store, base] = [`${repository.path}/.git`, repository.git("rev-parse", "HEAD")];
      repository.git("mv", "old", `new${renamed}`);
      const commit = repository.commit(written(given));
      const changed = await changedFiles(store, base, commit);
      const added = addedText(await readWholePatch(store, base, commit));

      expect(Object.fromEntries(changed.map((file) => [file.path, [file.old_path, file.additions]]))).toEqual({
        ...Object.fromEntries(Object.entries(given).map(([path, lines]) => [path, [null, lines.length]])),
        [`new${renamed}`]: ["old", 0],
      });
      const laidOut = [...(await layoutOf(store, commit)).keys()].map((path) => Buffer.from(path, "latin1").toString());
      expect(laidOut.sort()).toEqual(changed.map(({ path }) => path).sort());
      const fresh = changed.filter(({ status }) => status === "added");
      for (const { path, blob } of fresh) {
        expect(added.get(blob)).toContain(["", ...given[path]].join("\n"));
      }
      const { patch } = await readPatch(store, fresh[0], 3);
      expect(patch.split("\n").slice(1, -1)).toEqual(given[fresh[0].path].map((text) => `+${text}`));
    }),
    RUNS,
  );
});

test("a merge names each file that both sides changed, and gives each side's version", async () => {
  await fc.assert(
    fc.property(files, async (given) => {
      const repository = createRepository(written(given));
      const baseCommit = repository.git("rev-parse", "HEAD");
      const tip = repository.commit(written(given, "Theirs\n"));
      repository.git("checkout", "--quiet", baseCommit);
      const commit = repository.commit(written(given, "Ours\n"));
      const store = `${repository.path}/.git`;
      const { entries } = await mergeOnto(store, tip, { baseCommit, commit });
      const sides = await changedFiles(store, tip, commit);

      expect(entries.map(({ path }) => path).sort()).toEqual(Object.keys(given).sort());
      expect(entries.map(({ path, branch, proposal }) => [path, branch.blob, proposal.blob])).toEqual(
        sides.map(({ path, old_blob, blob }) => [path, old_blob, blob]),
      );
    }),
    RUNS,
  );
});

test("a file is generated just where git's own reading of .gitattributes says so", async () => {
  const paths = ["a.txt", "b.js", "gen/a.txt", "gen/deep/b.js", "src/gen/a.txt", "src/a.txt"];
  const pattern = fc.constantFrom("*.js", "a.txt", "/a.txt", "gen/*", "gen/**", "**/gen/*.txt", "# b.js");
  const state = fc.constantFrom(
    "linguist-generated",
    "-diff linguist-generated=true",
    "-linguist-generated",
    "linguist-generated=false",
    "text",
  );
  const repository = createRepository();
  let count = 0;
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(pattern, state), { minLength: 2, maxLength: 5 }),
      fc.constantFrom("\n", "\r\n"),
      async (lines, ending) => {
        count += 1;
        const base = repository.commit({ ".gitattributes": lines.map((words) => words.join(" ") + ending).join("") });
        const commit = repository.commit(Object.fromEntries(paths.map((path) => [path, `${count}`])));
        const changed = await changedFiles(`${repository.path}/.git`, base, commit);
        const said = repository.git("check-attr", "linguist-generated", "--", ...paths.toSorted()).split("\n");
        expect(changed.map(({ generated }) => generated)).toEqual(said.map((answer) => /: (set|true)$/.test(answer)));
      },
    ),
    { numRuns: 10 },
  );
});
