import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { z } from "zod";

/** Written last, so a backup that was cut short is never taken for a whole one. */
export const MANIFEST = "reins-backup.json";

export const manifest = z.object({ taken_at: z.iso.datetime(), data_dir: z.string() });

/** What a data folder holds besides its database, keys and git stores, and cannot make again. */
export const OTHER_FILES = ["projects/.store-id", "sample-repository", "mcp"];

export async function makeEmptyFolder(folder: string, advice: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if ((await readdir(folder)).some((name) => name !== "lost+found")) {
    throw new Error(`${folder} is not empty, and nothing is ever overwritten. ${advice}`);
  }
}

export async function copyIfPresent(from: string, to: string, names: string[]): Promise<void> {
  for (const name of names.filter((one) => existsSync(path.join(from, one)))) {
    await cp(path.join(from, name), path.join(to, name), { recursive: true, verbatimSymlinks: true });
  }
}

/** A copy counts only once it would outlast a power cut. */
export async function flushDisks(): Promise<void> {
  await promisify(execFile)("sync");
}
