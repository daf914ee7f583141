import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { ReinsError } from "@/lib/base/errors";
import { commitTree } from "@/lib/platform/git/objects";
import { git } from "@/lib/platform/git/run-git";
import { storeOf } from "@/lib/projects/store";
import { listPaths } from "../landing/prepare-landing";
import { entriesOf, type LoadedConflict } from "./conflict";
import type { ConflictEntry, Resolution } from "./schema";

const PLAIN_FILE = "100644";

function pair(entries: ConflictEntry[], resolutions: Resolution[]): [ConflictEntry, Resolution][] {
  const open = new Map(entries.map((entry) => [entry.path, entry]));
  const pairs = resolutions.map((resolution, index): [ConflictEntry, Resolution] => {
    const entry = open.get(resolution.path);
    if (!entry) {
      throw new ReinsError(
        "invalid_input",
        `files[${index}].path: "${resolution.path}" is not in conflict, or is given twice.`,
      );
    }
    open.delete(entry.path);
    return [entry, resolution];
  });
  if (open.size > 0) {
    throw new ReinsError(
      "invalid_input",
      `files: Resolve every conflicted file. These are left: ${listPaths([...open.keys()])}.`,
    );
  }
  return pairs;
}

/** A file stays executable, or becomes so, as whichever side changed that wanted. */
function modeOf({ base, branch, proposal }: ConflictEntry): string {
  const modes = [proposal?.mode, branch?.mode].filter((mode) => mode?.startsWith("100"));
  return modes.find((mode) => mode !== base?.mode) ?? modes[0] ?? PLAIN_FILE;
}

async function versionOf(
  store: string,
  entry: ConflictEntry,
  { content, take }: Resolution,
): Promise<ConflictEntry["base"]> {
  if (take) {
    return entry[take];
  }
  if (typeof content !== "string") {
    return null;
  }
  return { mode: modeOf(entry), blob: await git(["hash-object", "-w", "--stdin"], { gitDir: store, input: content }) };
}

/** A commit with the whole merge: the files that merged cleanly, and a person's version of each that did not. */
export async function resolveFiles(conflict: LoadedConflict, resolutions: Resolution[]): Promise<string> {
  const store = storeOf(conflict.proposal.projectId);
  const records: string[] = [];
  for (const [entry, resolution] of pair(entriesOf(conflict), resolutions)) {
    const { mode, blob } = (await versionOf(store, entry, resolution)) ?? {
      mode: "0",
      blob: "0".repeat(conflict.tip.length),
    };
    records.push(`${mode} ${blob}\t${entry.path}\0`);
  }
  const folder = await mkdtemp(path.join(tmpdir(), "reins-resolve-"));
  try {
    const options = { gitDir: store, env: { GIT_INDEX_FILE: path.join(folder, "index") } };
    await git(["read-tree", conflict.markedCommit], options);
    await git(["update-index", "-z", "--index-info"], { ...options, input: records.join("") });
    const tree = await git(["write-tree"], options);
    return await commitTree(store, { tree, parents: [conflict.tip], message: "A resolved merge" });
  } finally {
    await rm(folder, { recursive: true });
  }
}
