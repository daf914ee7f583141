import { limits } from "@/lib/base/limits";
import { git, gitBytes } from "@/lib/platform/git/run-git";
import { maskSecrets } from "@/lib/platform/masking";
import { DIFF_TREE } from "../changed-files";
import type { ChangedEntry } from "../schema";
import { type FilePatch, modes } from "./schema";

function isBlob(mode: string): boolean {
  return mode !== modes.absent && mode !== modes.submodule;
}

function emptyBlob(gitDir: string): Promise<string> {
  return git(["hash-object", "-w", "--stdin"], { gitDir });
}

/** Compares blobs and not paths, since a name that is not UTF-8 cannot be given to git as an argument. */
export async function readPatch(gitDir: string, entry: ChangedEntry, context: number): Promise<FilePatch> {
  const nothing = { ...entry, patch: "", old_bytes: null, bytes: null };
  if (!isBlob(entry.old_mode) && !isBlob(entry.mode)) {
    return { ...nothing, kind: "submodule" };
  }
  const before = isBlob(entry.old_mode) ? entry.old_blob : await emptyBlob(gitDir);
  const after = isBlob(entry.mode) ? entry.blob : await emptyBlob(gitDir);
  const bounded = ["-c", `core.bigFileThreshold=${limits.diffFileBytes}`];
  const output = await gitBytes([...bounded, "diff", `--unified=${context}`, before, after], { gitDir });
  const hunks = output.indexOf("\n@@ ");
  if (hunks !== -1) {
    return { ...nothing, kind: "text", patch: maskSecrets(output.subarray(hunks + 1).toString()) };
  }
  if (!output.includes("\nBinary files ")) {
    return { ...nothing, kind: "text" };
  }
  const sizes = await git(["cat-file", "--batch-check=%(objectsize)"], { gitDir, input: `${before}\n${after}\n` });
  const [old_bytes = 0, bytes = 0] = sizes.split("\n").map(Number);
  const kind = Math.max(old_bytes, bytes) > limits.diffFileBytes ? "too_large" : "binary";
  return { ...nothing, kind, old_bytes, bytes };
}

export async function readWholePatch(gitDir: string, from: string, to: string): Promise<string> {
  const output = await gitBytes([...DIFF_TREE, "--patch", "--full-index", from, to], { gitDir });
  return maskSecrets(output.toString());
}
