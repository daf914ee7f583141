import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { ReinsError } from "@/lib/base/errors";
import { commitTree } from "@/lib/platform/git/objects";
import { type GitOptions, git } from "@/lib/platform/git/run-git";
import { storeOf } from "@/lib/projects/store";
import { listPaths } from "../landing/prepare-landing";
import { entriesOf, type LoadedConflict } from "./conflict";
import type { ConflictEntry, Resolution } from "./schema";

type Version = NonNullable<ConflictEntry["base"]>;

const PLAIN_FILE = "100644";
const UPDATE_INDEX = ["update-index", "-z", "--index-info"];

/** Where the other side has a folder or a link of the same name, git's merge moves a file to `NAME~COMMIT`. */
const SET_ASIDE = /~([0-9a-f]{40}|[0-9a-f]{64})$/;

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

async function versionOf(store: string, entry: ConflictEntry, { content, take }: Resolution): Promise<Version | null> {
  if (take) {
    return entry[take];
  }
  if (typeof content !== "string") {
    return null;
  }
  return { mode: modeOf(entry), blob: await git(["hash-object", "-w", "--stdin"], { gitDir: store, input: content }) };
}

function indexRecord(name: string, { mode, blob }: Version): string {
  return `${mode} ${blob}\t${name}\0`;
}

/** Gives a file that git set aside its own name back, once nothing else has that name. */
async function putBack(index: GitOptions, aside: string, version: Version): Promise<void> {
  const name = aside.replace(SET_ASIDE, "");
  if ((await git(["ls-files", "--", name], index)) !== "") {
    throw new ReinsError(
      "invalid_input",
      `files: "${aside}" stands for the file "${name}", but a folder or link keeps that name. Delete one of them, or reconcile.`,
    );
  }
  await git(UPDATE_INDEX, { ...index, input: indexRecord(name, version) });
}

/** A commit with the whole merge: the files that merged cleanly, and a person's version of each that did not. */
export async function resolveFiles(conflict: LoadedConflict, resolutions: Resolution[]): Promise<string> {
  const store = storeOf(conflict.proposal.projectId);
  const removed = { mode: "0", blob: "0".repeat(conflict.tip.length) };
  const records: string[] = [];
  const setAside = new Map<string, Version>();
  for (const [entry, resolution] of pair(entriesOf(conflict), resolutions)) {
    const version = await versionOf(store, entry, resolution);
    if (version && SET_ASIDE.test(entry.path)) {
      setAside.set(entry.path, version);
    }
    records.push(indexRecord(entry.path, version && !setAside.has(entry.path) ? version : removed));
  }
  await using folder = await mkdtempDisposable(path.join(tmpdir(), "reins-resolve-"));
  const index = { gitDir: store, env: { GIT_INDEX_FILE: path.join(folder.path, "index") } };
  await git(["read-tree", conflict.markedCommit], index);
  await git(UPDATE_INDEX, { ...index, input: records.join("") });
  for (const [aside, version] of setAside) {
    await putBack(index, aside, version);
  }
  const tree = await git(["write-tree"], index);
  return commitTree(store, { tree, parents: [conflict.tip], message: "A resolved merge" });
}
