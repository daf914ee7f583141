import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, stat } from "node:fs/promises";
import path from "node:path";
import { git } from "../git/run-git";

/** What git leaves about while it writes. */
const UNFINISHED = /\.lock$|^tmp_|^\.tmp-|^incoming-/;

/** Git moves things from loose files into packs, and deletes the files last. So whatever is missed in one is in the next. */
const PARTS = ["HEAD", "config", "shallow", "refs", "packed-refs", "logs", "objects"];

/** Passes over whatever has gone by the time that it is reached. */
async function copyLive(from: string, to: string): Promise<void> {
  try {
    if ((await stat(from)).isFile()) {
      return await copyFile(from, to);
    }
    await mkdir(to, { recursive: true });
    // "pack" sorts after the folders of loose objects.
    for (const name of (await readdir(from)).filter((one) => !UNFINISHED.test(one)).sort()) {
      await copyLive(path.join(from, name), path.join(to, name));
    }
  } catch (error) {
    if (existsSync(from)) {
      throw error;
    }
  }
}

/**
 * Copies each project's git store while it is in use: its refs, and then the objects, which are never taken away.
 * Returns the names of their folders.
 */
export async function copyStores(from: string, to: string): Promise<string[]> {
  const copied: string[] = [];
  await mkdir(to, { recursive: true });
  for (const project of existsSync(from) ? await readdir(from) : []) {
    const [store, copy] = [path.join(from, project, "store.git"), path.join(to, project, "store.git")];
    if (existsSync(store)) {
      await mkdir(copy, { recursive: true });
      for (const part of PARTS) {
        await copyLive(path.join(store, part), path.join(copy, part));
      }
      await git(["fsck", "--connectivity-only", "--no-dangling"], { gitDir: copy });
      copied.push(project);
    }
  }
  return copied;
}
