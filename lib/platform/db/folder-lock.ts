import Database from "better-sqlite3";
import { singleton } from "@/lib/base/singleton";
import { dataPath } from "../config";

const state = singleton<{ lock?: Database.Database }>("folder-lock", () => ({}));

/** Takes the data folder if it is free, by SQLite's own file lock, which the system releases however the process ends. */
export function takeFolder(): boolean {
  const lock = new Database(dataPath("reins.lock"), { timeout: 0 });
  try {
    lock.exec("BEGIN EXCLUSIVE");
    state.lock = lock;
    return true;
  } catch {
    lock.close();
    return false;
  }
}

/** False only in a server that shares the folder with the one that holds it. */
export function holdsFolder(): boolean {
  return state.lock !== undefined;
}

export function releaseFolder(): void {
  state.lock?.close();
  state.lock = undefined;
}
