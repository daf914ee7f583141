import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { cp, mkdir, readdir, rm } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { STORE_MARKER } from "../cluster/store-marker";

/** Written last, so a backup that was cut short is never taken for a whole one. */
export const MANIFEST = "reins-backup.json";

export const manifest = z.object({
  taken_at: z.iso.datetime(),
  data_dir: z.string(),
  stores: z.array(z.string()).default([]),
});

/** What a data folder holds besides its database, keys and git stores, and cannot make again. */
export const OTHER_FILES = [STORE_MARKER, "sample-repository", "mcp"];

/** If `fill` fails, the folder is left empty, and so ready for another try. */
export async function fillEmptyFolder(folder: string, advice: string, fill: () => Promise<void>): Promise<void> {
  const contents = async (): Promise<string[]> => (await readdir(folder)).filter((name) => name !== "lost+found");
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`${folder} is a file, and a folder is needed. ${advice}`);
  }
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if ((await contents()).length > 0) {
    throw new Error(`${folder} is not empty, and nothing is ever overwritten. ${advice}`);
  }
  try {
    await fill();
  } catch (error) {
    await Promise.all((await contents()).map((name) => rm(path.join(folder, name), { recursive: true, force: true })));
    throw error;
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
