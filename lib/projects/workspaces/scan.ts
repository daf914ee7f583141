import { chmodSync, constants, lstatSync, readdirSync, utimesSync } from "node:fs";
import { setImmediate, setTimeout } from "node:timers/promises";

/**
 * Enough to tell that a file is untouched. The kernel moves `ctimeMs` on every change and no process can set it
 * back. Git's own test keeps whole seconds only, and misses an edit that restores the size and the modified time.
 */
export type Stamp = { ino: number; ctimeMs: number; mode: number; size: number };

/**
 * By path below a root, parents first. Here and in a layout, a path holds one character for each byte of the
 * name (latin1), so that names which are not UTF-8 survive.
 */
export type Stamps = Map<string, Stamp>;

const SLICE = 500;

export function onDisk(root: string, file: string): string | Buffer {
  if (/[\x80-\xff]/.test(file)) {
    return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(file, "latin1")]);
  }
  return `${root}/${file}`;
}

export function parentOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf("/")));
}

export function typeOf(stamp: Pick<Stamp, "mode"> | undefined): "folder" | "file" | "link" | "other" {
  switch ((stamp?.mode ?? 0) & constants.S_IFMT) {
    case constants.S_IFDIR:
      return "folder";
    case constants.S_IFREG:
      return "file";
    case constants.S_IFLNK:
      return "link";
    default:
      return "other";
  }
}

/** A folder counts as the same whatever happened inside it. */
export function sameStamp(a: Stamp | undefined, b: Stamp | undefined): boolean {
  if (typeOf(a) === "folder" && typeOf(b) === "folder") {
    return true;
  }
  return a?.ino === b?.ino && a?.ctimeMs === b?.ctimeMs && a?.mode === b?.mode && a?.size === b?.size;
}

/** Gives the owner back the access that Reins needs, where a command took it away. */
export function stampOf(location: string | Buffer): Stamp | undefined {
  const stats = lstatSync(location, { throwIfNoEntry: false });
  if (!stats) {
    return undefined;
  }
  const needed = stats.isDirectory() ? 0o700 : 0o400;
  if ((stats.mode & needed) !== needed && !stats.isSymbolicLink()) {
    chmodSync(location, stats.mode | needed);
    return stampOf(location);
  }
  return { ino: stats.ino, ctimeMs: stats.ctimeMs, mode: stats.mode, size: stats.size };
}

/** Synchronous file calls cost a fraction of asynchronous ones. Pausing between slices keeps the server responsive. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  let done = 0;
  for (const item of items) {
    work(item);
    done += 1;
    if (done % SLICE === 0) {
      await setImmediate();
    }
  }
}

/** Stamps everything below `root` but the contents of closed folders. It never follows a symbolic link. */
export async function scan(root: string, isClosed: (folder: string) => boolean = () => false): Promise<Stamps> {
  if (typeOf(stampOf(root)) !== "folder") {
    throw new Error(`The folder ${root} was removed or replaced.`);
  }
  const stamps: Stamps = new Map();
  const queue = readdirSync(root, "latin1");
  await inSlices(queue, (file) => {
    const location = onDisk(root, file);
    const stamp = stampOf(location);
    if (stamp) {
      stamps.set(file, stamp);
    }
    if (typeOf(stamp) === "folder" && !isClosed(file)) {
      for (const name of readdirSync(location, "latin1")) {
        queue.push(`${file}/${name}`);
      }
    }
  });
  return stamps;
}

/** The file system's clock moves in ticks. Once it has moved, no later edit can share a stamp taken before. */
export async function nextTick(folder: string): Promise<void> {
  const read = (): number => {
    utimesSync(folder, new Date(), new Date());
    return lstatSync(folder).ctimeMs;
  };
  const start = read();
  while (read() === start) {
    await setTimeout(1);
  }
}
