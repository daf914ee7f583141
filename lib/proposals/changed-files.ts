import picomatch from "picomatch";
import { limits } from "@/lib/base/limits";
import { readText } from "@/lib/platform/git/read-text";
import { gitBytes } from "@/lib/platform/git/run-git";
import type { ChangedFile } from "./schema";

/** Git treats a file past the limit as binary, and so never loads it to compare lines. */
export const DIFF_TREE = ["-c", `core.bigFileThreshold=${limits.diffFileBytes}`, "diff-tree", "-r", "--find-renames"];

const GENERATED = [
  "**/{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,bun.lockb,go.sum}",
  "**/*.{lock,snap,map,min.js,min.css,pb.go}",
  "**/*_pb2.py",
  "**/{dist,vendor,node_modules,__generated__}/**",
];

const statuses: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** Read from the older commit, so that a change cannot fold itself away. */
async function generatedAt(store: string, commit: string): Promise<(path: string) => boolean> {
  const attributes = (await readText(store, commit, ".gitattributes")) ?? "";
  const declared = [...attributes.matchAll(/^([^\s#!]\S*)[ \t].*(?<![-!])\blinguist-generated(=true)?(\s|$)/gm)].map(
    ([, pattern = ""]) => (pattern.includes("/") ? pattern.replace(/^\/(?=.)/, "") : `**/${pattern}`),
  );
  return picomatch([...GENERATED, ...declared], { dot: true });
}

export async function changedFiles(store: string, from: string, to: string): Promise<ChangedFile[]> {
  const [listing, isGenerated] = await Promise.all([
    gitBytes([...DIFF_TREE, "-z", "--raw", "--numstat", from, to], { gitDir: store }),
    generatedAt(store, from),
  ]);
  // First one raw record for each file, then the line counts in the same order. A rename adds a field to the one and two to the other.
  const fields = listing.toString().split("\0").reverse();
  const next = (): string => fields.pop() ?? "";
  const records = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [old_mode = "", mode = "", old_blob = "", blob = "", letter = ""] = next().slice(1).split(" ");
    const status = statuses[letter.charAt(0)] ?? "modified";
    const old_path = status === "renamed" ? next() : null;
    records.push({ path: next(), old_path, status, old_mode, mode, old_blob, blob });
  }
  return records.map((record) => {
    const [added = "", deleted = ""] = next().split("\t");
    if (record.old_path !== null) {
      fields.length -= 2;
    }
    const binary = added === "-";
    const lines = { additions: binary ? 0 : Number(added), deletions: binary ? 0 : Number(deleted) };
    return { ...record, ...lines, binary, generated: isGenerated(record.path) };
  });
}

export function pathsOf(file: ChangedFile): string[] {
  return file.old_path === null ? [file.path] : [file.old_path, file.path];
}
