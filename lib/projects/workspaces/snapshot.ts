import { type Entry, isFolder, type Layout, sameEntry } from "./layout";
import { parentOf } from "./scan";

/** What `copy_files` and `setup_command` did to a workspace, kept where no command can reach it. */
export type Snapshot = {
  folder: string;
  /** All that set-up wrote, with the folders above it. */
  files: Layout;
  home: Layout;
  /** What the base commit held at each path that set-up rewrote or deleted. */
  replaced: Layout;
  /** The folders that set-up made and .gitignore ignored at the time. */
  ignored: string[];
};

/** A snapshot serves another base commit only if it would hide nothing that is new there. */
export function fits(snapshot: Snapshot, base: Layout): boolean {
  const collides = ([file, entry]: [string, Entry]): boolean =>
    base.has(file) && !snapshot.replaced.has(file) && !(isFolder(entry) && isFolder(base.get(file)));
  return (
    [...snapshot.replaced].every(([file, entry]) => sameEntry(entry, base.get(file))) &&
    ![...snapshot.files].some(collides)
  );
}

/** The topmost paths that set-up added to `base`. */
export function addedBy(snapshot: Snapshot, base: Layout): string[] {
  const isTop = (parent: string): boolean => parent === "" || base.has(parent);
  return [...snapshot.files.keys()].filter((file) => !base.has(file) && isTop(parentOf(file)));
}

/** Lays set-up's output over a commit's `files`. Wherever they differ from `base`, that is an agent's work, and wins. */
export function overlay(snapshot: Snapshot, base: Layout, files: Layout): Map<string, Entry> {
  const isUnedited = (file: string): boolean => sameEntry(files.get(file), base.get(file));
  const layout = new Map(files);
  for (const file of snapshot.replaced.keys()) {
    if (isUnedited(file)) {
      layout.delete(file);
    }
  }
  for (const [file, entry] of snapshot.files) {
    const parent = parentOf(file);
    const hasPlace = !layout.has(file) && (parent === "" || isFolder(layout.get(parent)));
    if (hasPlace && (isFolder(entry) || isUnedited(file))) {
      layout.set(file, entry);
    }
  }
  return layout;
}
