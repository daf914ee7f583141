import { found, ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { git, gitBytes } from "@/lib/platform/git/run-git";
import { maskSecrets } from "@/lib/platform/masking";
import { storeOf } from "@/lib/projects/store";
import { modes } from "@/lib/proposals/diffs/schema";
import type { Contents, FilesQuery, FolderEntry } from "./replay-schema";

type TreeEntry = FolderEntry & { object: string };

const RECORD = /(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g;

const kinds: Record<string, FolderEntry["kind"]> = {
  "040000": "folder",
  [modes.link]: "link",
  [modes.submodule]: "submodule",
};

export async function listTree(gitDir: string, tree: string, ...paths: string[]): Promise<TreeEntry[]> {
  const listing = await git(["ls-tree", "-z", "--long", "--full-tree", tree, "--", ...paths], { gitDir });
  return [...listing.matchAll(RECORD)].map(([, mode = "", object = "", size, name = ""]) => ({
    name,
    object,
    kind: kinds[mode] ?? "file",
    bytes: size === "-" ? null : Number(size),
  }));
}

async function readFolder(gitDir: string, tree: string, { cursor, limit }: FilesQuery): Promise<Contents> {
  const entries = await listTree(gitDir, tree);
  const start = Number(cursor ?? 0);
  const end = start + limit;
  const foldersFirst = entries.toSorted((a, b) => Number(b.kind === "folder") - Number(a.kind === "folder"));
  return {
    kind: "folder",
    items: foldersFirst.slice(start, end),
    next_cursor: end < entries.length ? String(end) : null,
  };
}

async function readBlob(gitDir: string, entry: TreeEntry): Promise<Contents> {
  const bytes = entry.bytes ?? 0;
  if (bytes > limits.diffFileBytes) {
    return { kind: "too_large", bytes };
  }
  const blob = await gitBytes(["cat-file", "blob", entry.object], { gitDir });
  if (blob.includes(0)) {
    return { kind: "binary", bytes };
  }
  return { kind: entry.kind === "link" ? "link" : "text", bytes, text: maskSecrets(blob.toString()) };
}

async function checkpointOf(id: string): Promise<{ gitDir: string; commit: string }> {
  const select = { commit: true, run: { select: { projectId: true } } };
  const { commit, run } = found(await db().step.findUnique({ where: { id }, select }), "step", id);
  const project = run.projectId && (await db().project.findUnique({ where: { id: run.projectId } }));
  if (!commit || !project) {
    throw new ReinsError("conflict", "This step has no files, since its run had no project or that was removed.");
  }
  return { gitDir: storeOf(project.id), commit };
}

/** A folder or a file as it was after one step. */
export async function readFiles(query: FilesQuery): Promise<Contents> {
  const { gitDir, commit } = await checkpointOf(query.id);
  if (query.path === "") {
    return readFolder(gitDir, commit, query);
  }
  const [entry] = await listTree(gitDir, commit, query.path);
  if (!entry) {
    throw new ReinsError("not_found", "path: Nothing was there at this step. Take a name from its folder's list.");
  }
  switch (entry.kind) {
    case "folder":
      return readFolder(gitDir, entry.object, query);
    case "submodule":
      return { kind: "submodule", commit: entry.object };
    default:
      return readBlob(gitDir, entry);
  }
}
