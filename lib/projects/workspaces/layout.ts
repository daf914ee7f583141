import { commitId } from "@/lib/base/ids";
import { singleton } from "@/lib/base/singleton";
import { gitBytes } from "@/lib/platform/git/run-git";

/**
 * What belongs at one path. `source` is an object id for what a commit holds, the folder to copy from for
 * what is `copied`, and the content itself for `text`.
 */
export type Entry = { kind: "folder" | "submodule" | "tracked" | "copied" | "text"; mode: number; source: string };

/** What belongs below a root, parents first. */
export type Layout = ReadonlyMap<string, Entry>;

const KINDS: Record<string, Entry["kind"]> = { tree: "folder", commit: "submodule" };
const TREE_LINE = /(\d+) (\w+) (\w+)\t([^\0]+)/g;
const CACHED_COMMITS = 8;

/** Least recently used first. */
const cache = singleton("workspaces.layouts", () => new Map<string, Layout>());

export function isFolder(entry: Entry | undefined): boolean {
  return entry?.kind === "folder" || entry?.kind === "submodule";
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.source === b?.source && a?.mode === b?.mode;
}

export async function layoutOf(store: string, commit: string): Promise<Layout> {
  const key = `${store}:${commit}`;
  const layout = cache.get(key) ?? (await listCommit(store, commit));
  cache.delete(key);
  cache.set(key, layout);
  for (const old of [...cache.keys()].slice(0, -CACHED_COMMITS)) {
    cache.delete(old);
  }
  return layout;
}

async function listCommit(store: string, commit: string): Promise<Layout> {
  const listing = await gitBytes(["ls-tree", "-r", "-t", "-z", commitId.parse(commit)], { gitDir: store });
  const layout = new Map<string, Entry>();
  for (const [, mode = "", type = "", source = "", file = ""] of listing.toString("latin1").matchAll(TREE_LINE)) {
    layout.set(file, { kind: KINDS[type] ?? "tracked", mode: Number.parseInt(mode, 8), source });
  }
  return layout;
}
