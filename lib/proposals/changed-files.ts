import picomatch from "picomatch";
import { limits } from "@/lib/base/limits";
import { readText } from "@/lib/platform/git/read-text";
import { gitBytes } from "@/lib/platform/git/run-git";
import type { ChangedEntry, ChangedFile } from "./schema";

/** Git treats a file past the limit as binary, and so never loads it to compare lines. */
export const DIFF_TREE = ["-c", `core.bigFileThreshold=${limits.diffFileBytes}`, "diff-tree", "-r", "--find-renames"];

const GENERATED = [
  "**/{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,bun.lockb,go.sum}",
  "**/*.{lock,snap,map,min.js,min.css,pb.go}",
  "**/*_pb2.py",
  "**/{dist,vendor,node_modules,__generated__}/**",
];

/** As in git, the last line that covers a path decides, and it may take the attribute away. */
const DECLARATION = /^([^\s#!]\S*)(?:[ \t].*)?[ \t]([-!]?)linguist-generated(?:=(\S*))?(?!\S)/gm;

const statuses: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** Read from the older commit, so that a change cannot fold itself away. */
async function generatedAt(store: string, commit: string): Promise<(path: string) => boolean> {
  const attributes = (await readText(store, commit, ".gitattributes")) ?? "";
  const rules = [...attributes.matchAll(DECLARATION)].map(([, pattern = "", sign, value = "true"]) => ({
    covers: picomatch(pattern.includes("/") ? pattern.replace(/^\/(?=.)/, "") : `**/${pattern}`, { dot: true }),
    isGenerated: sign === "" && value === "true",
  }));
  const isUsually = picomatch(GENERATED, { dot: true });
  return (path) => rules.findLast(({ covers }) => covers(path))?.isGenerated ?? isUsually(path);
}

/** A name that is not UTF-8 gets U+FFFD and two hex digits for each byte past ASCII, so that no two names read alike. */
function nameOf(bytes: string): string {
  const name = Buffer.from(bytes, "latin1").toString();
  return name.includes("\ufffd")
    ? bytes.replace(/\P{ASCII}/gu, (byte) => `\ufffd${byte.charCodeAt(0).toString(16)}`)
    : name;
}

/** Git's fields as a stack, with one character for each byte. */
async function readFields(store: string, args: string[]): Promise<string[]> {
  const listing = await gitBytes([...DIFF_TREE, "-z", "--raw", ...args], { gitDir: store });
  return listing.toString("latin1").split("\0").reverse();
}

function takeEntries(fields: string[]): ChangedEntry[] {
  const next = (): string => fields.pop() ?? "";
  const entries = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [old_mode = "", mode = "", old_blob = "", blob = "", letter = ""] = next().slice(1).split(" ");
    const status = statuses[letter.charAt(0)] ?? "modified";
    const old_path = status === "renamed" ? nameOf(next()) : null;
    entries.push({ path: nameOf(next()), old_path, status, old_mode, mode, old_blob, blob });
  }
  return entries;
}

/** Far quicker than `changedFiles`, since it counts no lines. */
export async function changedEntries(store: string, from: string, to: string): Promise<ChangedEntry[]> {
  return takeEntries(await readFields(store, [from, to]));
}

export async function changedFiles(store: string, from: string, to: string): Promise<ChangedFile[]> {
  const [fields, isGenerated] = await Promise.all([
    readFields(store, ["--numstat", from, to]),
    generatedAt(store, from),
  ]);
  // First one raw record for each file, then the line counts in the same order. A rename adds a field to the one and two to the other.
  return takeEntries(fields).map((entry) => {
    const [added = "", deleted = ""] = fields.pop()?.split("\t") ?? [];
    if (entry.old_path !== null) {
      fields.length -= 2;
    }
    const binary = added === "-";
    const lines = { additions: binary ? 0 : Number(added), deletions: binary ? 0 : Number(deleted) };
    return { ...entry, ...lines, binary, generated: isGenerated(entry.path) };
  });
}

export function pathsOf(file: ChangedFile): string[] {
  return file.old_path === null ? [file.path] : [file.old_path, file.path];
}
