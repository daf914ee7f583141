import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { promisify } from "node:util";
import { newId } from "@/lib/base/ids";
import { dataPath } from "@/lib/platform/config";
import { inBackground } from "./background";

/** Unlike Node's `rm`, this gets through folders with no permissions and paths of any length. */
const REMOVE = 'rm -rf -- "$1" 2>/dev/null || { chmod -R u+rwx "$1"; rm -rf -- "$1"; }';

function remove(name: string): void {
  inBackground(promisify(execFile)("/bin/sh", ["-c", REMOVE, "remove", dataPath("trash", name)]));
}

/** Frees the folder's name at once. Its contents go in the background. */
export function discard(folder: string): void {
  if (existsSync(folder)) {
    const name = newId("old");
    mkdirSync(dataPath("trash"), { recursive: true });
    renameSync(folder, dataPath("trash", name));
    remove(name);
  }
}

export function emptyTrash(): void {
  mkdirSync(dataPath("trash"), { recursive: true });
  for (const name of readdirSync(dataPath("trash"))) {
    remove(name);
  }
}
