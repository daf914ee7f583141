import { chmodSync, constants, lstatSync, mkdirSync, rmdirSync, unlinkSync, utimesSync, writeFileSync } from "node:fs";
import { copyFile, readlink, symlink } from "node:fs/promises";
import { type Entry, isFolder, type Layout, sameEntry } from "./layout";
import { inSlices, onDisk, type Stamps, sameStamp, scan, stampOf, typeOf } from "./scan";

/** A folder that commands write to, with what Reins last put there and how that looked once it was in place. */
export type Area = { root: string; layout: Layout; stamps: Stamps };

export type Arranging = {
  /** Whether anyone else may have written to the area since it was last arranged. */
  touched: boolean;
  checkOut?: (files: string[]) => Promise<void>;
};

const USUAL_FOLDER_MODE = 0o755;

export function emptyArea(root: string): Area {
  return { root, layout: new Map(), stamps: new Map() };
}

/**
 * Makes an area hold `wanted` and nothing else, rewriting only what differs. Everything that Reins did not put there
 * goes before anything is written, so no write can pass through a stray symbolic link.
 */
export async function arrange(area: Area, wanted: Layout, { touched, checkOut }: Arranging): Promise<void> {
  mkdirSync(area.root, { recursive: true });
  const present = touched ? await scan(area.root) : area.stamps;
  chmodSync(area.root, USUAL_FOLDER_MODE);
  await sweep(area, present, wanted);
  area.layout = wanted;
  area.stamps = present;

  const missing: [string, Entry][] = [];
  await inSlices(wanted, ([file, entry]) => {
    if (isFolder(entry)) {
      placeFolder(area, file, entry);
    } else if (!present.has(file)) {
      missing.push([file, entry]);
    }
  });
  const ofKind = (kind: Entry["kind"]): [string, Entry][] => missing.filter(([, entry]) => entry.kind === kind);
  for (const [file, { source }] of ofKind("text")) {
    writeFileSync(onDisk(area.root, file), source, { flag: "wx" });
  }
  for (const [file, entry] of ofKind("copied")) {
    await copy(file, entry, area.root);
  }
  const tracked = ofKind("tracked").map(([file]) => file);
  if (tracked.length > 0) {
    await checkOut?.(tracked);
  }
  await inSlices(missing, ([file]) => restamp(area, file));
}

export function restamp(area: Area, file: string): void {
  const stamp = stampOf(onDisk(area.root, file));
  if (stamp) {
    area.stamps.set(file, stamp);
  }
}

function sweep(area: Area, present: Stamps, wanted: Layout): Promise<void> {
  return inSlices([...present].reverse(), ([file, stamp]) => {
    const entry = wanted.get(file);
    const folder = typeOf(stamp) === "folder";
    const stays = folder
      ? isFolder(entry)
      : entry && sameEntry(entry, area.layout.get(file)) && sameStamp(stamp, area.stamps.get(file));
    if (!stays) {
      (folder ? rmdirSync : unlinkSync)(onDisk(area.root, file));
      present.delete(file);
    }
  });
}

function placeFolder(area: Area, file: string, entry: Entry): void {
  // Git records no permissions for a folder.
  const mode = entry.mode & 0o7777 || USUAL_FOLDER_MODE;
  const stamp = area.stamps.get(file);
  if (stamp && (stamp.mode & 0o7777) === mode) {
    return;
  }
  const location = onDisk(area.root, file);
  if (typeOf(stampOf(location)) !== "folder") {
    mkdirSync(location);
  }
  chmodSync(location, mode);
  restamp(area, file);
}

/** A real copy, or a clone where the file system has them. Through a hard link, an edit would reach the original. */
async function copy(file: string, entry: Entry, root: string): Promise<void> {
  const from = onDisk(entry.source, file);
  const to = onDisk(root, file);
  if (typeOf(entry) === "link") {
    await symlink(await readlink(from, "buffer"), to);
    return;
  }
  await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  // Build tools and bytecode caches go by modified times.
  const { atimeMs, mtimeMs } = lstatSync(from);
  utimesSync(to, atimeMs / 1000, mtimeMs / 1000);
}
