import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { commitTree, treeOf } from "@/lib/platform/git/objects";
import { readText } from "@/lib/platform/git/read-text";
import { tryGit } from "@/lib/platform/git/run-git";
import type { ConflictEntry } from "../conflicts/schema";

export type Change = { baseCommit: string; commit: string };

export type Merge =
  /** `sharedPaths` were changed on both sides, in different places. */
  | { kind: "merged"; tree: string; sharedPaths: string[] }
  /** The branch holds the change already. */
  | { kind: "empty" }
  /** `tree` has conflict markers in its files. */
  | { kind: "conflict"; tree: string; entries: ConflictEntry[] };

const sides = ["base", "branch", "proposal"] as const;

/** Applies only the difference between the change and its base to `tip`, with no work tree. */
export async function mergeOnto(store: string, tip: string, { baseCommit, commit }: Change): Promise<Merge> {
  if (tip === baseCommit) {
    return { kind: "merged", tree: `${commit}^{tree}`, sharedPaths: [] };
  }
  // merge-tree picks the base itself. Putting the tip's files straight on the recorded base leaves it no other
  // choice, even if the branch has been rewritten since.
  const [ours, attributes] = await Promise.all([
    commitTree(store, { tree: `${tip}^{tree}`, parents: [baseCommit], message: "The branch" }),
    readText(store, tip, ".gitattributes"),
  ]);
  const [{ exitCode, stdout, stderr }, tipTree] = await withAttributes(attributes, (config) =>
    Promise.all([
      tryGit([...config, "merge-tree", "--write-tree", "--messages", "-z", ours, commit], { gitDir: store }),
      treeOf(store, tip),
    ]),
  );
  // The tree, a record for each version of each conflicted path, an empty field, and then git's messages.
  const [tree, ...fields] = stdout.toString().split("\0");
  // Exit code 1 means a conflict or a bad argument. Only a conflict comes with a tree.
  if (!tree || (exitCode !== 0 && exitCode !== 1)) {
    throw new Error(stderr);
  }
  if (exitCode === 1) {
    return { kind: "conflict", tree, entries: entriesOf(fields.slice(0, fields.indexOf(""))) };
  }
  const sharedPaths = fields.flatMap((field) => /^Auto-merging (.+)\n$/s.exec(field)?.[1] ?? []);
  return tree === tipTree ? { kind: "empty" } : { kind: "merged", tree, sharedPaths };
}

function entriesOf(records: string[]): ConflictEntry[] {
  const entries = new Map<string, ConflictEntry>();
  for (const record of records) {
    const [, mode = "", blob = "", stage, path = ""] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    const entry = entries.get(path) ?? { path, base: null, branch: null, proposal: null };
    entries.set(path, { ...entry, [sides[Number(stage) - 1] ?? "base"]: { mode, blob } });
  }
  return [...entries.values()];
}

/** A bare repository ignores committed attributes, which say that a file must not be merged by line, or is a union. */
async function withAttributes<Result>(
  attributes: string | null,
  run: (config: string[]) => Promise<Result>,
): Promise<Result> {
  if (attributes === null) {
    return run([]);
  }
  await using folder = await mkdtempDisposable(path.join(tmpdir(), "reins-merge-"));
  const file = path.join(folder.path, "attributes");
  await writeFile(file, attributes);
  return await run(["-c", `core.attributesFile=${file}`]);
}
