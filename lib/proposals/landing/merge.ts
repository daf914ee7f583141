import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { commitTree } from "@/lib/platform/git/objects";
import { readText } from "@/lib/platform/git/read-text";
import { git, tryGit } from "@/lib/platform/git/run-git";

export type Change = { baseCommit: string; commit: string };

export type Merge =
  | { kind: "merged"; tree: string }
  /** The branch holds the change already. */
  | { kind: "empty" }
  | { kind: "conflict"; paths: string[] };

/** Applies only the difference between the change and its base to `tip`, with no work tree. */
export async function mergeOnto(store: string, tip: string, { baseCommit, commit }: Change): Promise<Merge> {
  if (tip === baseCommit) {
    return { kind: "merged", tree: `${commit}^{tree}` };
  }
  // merge-tree picks the base itself. Putting the tip's files straight on the recorded base leaves it no other
  // choice, even if the branch has been rewritten since.
  const [ours, attributes, tipTree] = await Promise.all([
    commitTree(store, { tree: `${tip}^{tree}`, parents: [baseCommit], message: "The branch" }),
    readText(store, tip, ".gitattributes"),
    git(["rev-parse", `${tip}^{tree}`], { gitDir: store }),
  ]);
  const { exitCode, stdout, stderr } = await withAttributes(attributes, (config) =>
    tryGit([...config, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, commit], {
      gitDir: store,
    }),
  );
  const [tree, ...paths] = stdout.toString().split("\0").filter(Boolean);
  // Exit code 1 means a conflict or a bad argument. Only a conflict comes with a tree.
  if (!tree || (exitCode !== 0 && exitCode !== 1)) {
    throw new Error(stderr);
  }
  if (exitCode === 1) {
    return { kind: "conflict", paths };
  }
  return tree === tipTree ? { kind: "empty" } : { kind: "merged", tree };
}

/** A bare repository ignores committed attributes, which say that a file must not be merged by line, or is a union. */
async function withAttributes<Result>(
  attributes: string | null,
  run: (config: string[]) => Promise<Result>,
): Promise<Result> {
  if (attributes === null) {
    return run([]);
  }
  const folder = await mkdtemp(path.join(tmpdir(), "reins-merge-"));
  try {
    await writeFile(path.join(folder, "attributes"), attributes);
    return await run(["-c", `core.attributesFile=${path.join(folder, "attributes")}`]);
  } finally {
    await rm(folder, { recursive: true });
  }
}
