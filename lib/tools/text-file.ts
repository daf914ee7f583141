import { constants, type Stats } from "node:fs";
import { lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { ReinsError } from "@/lib/base/errors";
import { formatBytes, limits } from "@/lib/base/limits";
import type { WorkspacePath } from "./workspace-path";

const { O_RDONLY, O_WRONLY, O_CREAT, O_TRUNC, O_NOFOLLOW, O_NONBLOCK } = constants;

/** As in git, a NUL this near the start makes a file binary. */
const SNIFFED_BYTES = 8000;

const MISTAKES = new Map([
  ["ENOENT", "does not exist. Find the right path with list_files."],
  ["ENOTDIR", "has a file where a folder should be. Check the path with list_files."],
  ["EEXIST", "has a file where a folder should be. Check the path with list_files."],
  ["ENAMETOOLONG", "is too long for the file system. Use a shorter name."],
  ["EACCES", "is closed by its permissions. Change them with chmod if you must."],
]);

export function statOf(file: WorkspacePath): Promise<Stats> {
  return explained(file, lstat(file.absolute));
}

export async function readTextBytes(file: WorkspacePath): Promise<Buffer> {
  const stats = await statOf(file);
  assertRegular(file, stats);
  assertWithinLimit(file, stats.size);
  const bytes = await explained(file, readFile(file.absolute, { flag: O_RDONLY | O_NOFOLLOW | O_NONBLOCK }));
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) {
    throw new ReinsError("invalid_input", `${file.given} is a binary file. Use a shell command that knows its format.`);
  }
  return bytes;
}

/** Writes in place, so that a file keeps its mode. */
export async function writeBytes(file: WorkspacePath, bytes: Buffer): Promise<"created" | "replaced"> {
  assertWithinLimit(file, bytes.length);
  const existing = await lstat(file.absolute).catch(() => undefined);
  if (existing !== undefined) {
    assertRegular(file, existing);
  }
  const flag = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK;
  await explained(file, mkdir(path.dirname(file.absolute), { recursive: true }));
  await explained(file, writeFile(file.absolute, bytes, { flag }));
  return existing === undefined ? "created" : "replaced";
}

function assertWithinLimit(file: WorkspacePath, bytes: number): void {
  if (bytes > limits.toolFileBytes) {
    const limit = formatBytes(limits.toolFileBytes);
    throw new ReinsError("too_large", `${file.given} is past the file tools' limit of ${limit}. Use the shell for it.`);
  }
}

function assertRegular(file: WorkspacePath, stats: Stats): void {
  if (stats.isDirectory()) {
    throw new ReinsError("invalid_input", `${file.given} is a folder. See its files with list_files.`);
  }
  if (!stats.isFile()) {
    throw new ReinsError(
      "invalid_input",
      `${file.given} is a pipe, socket or device. Give the path of a regular file.`,
    );
  }
}

async function explained<Result>(file: WorkspacePath, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const mistake = error instanceof Error && "code" in error ? MISTAKES.get(String(error.code)) : undefined;
    throw mistake === undefined ? error : new ReinsError("invalid_input", `${file.given} ${mistake}`);
  }
}
