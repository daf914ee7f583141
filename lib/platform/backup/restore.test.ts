import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { scratchFolder } from "@/lib/testing/repository";
import { config, dataPath, keyPath } from "../config";
import { closeDatabase, openDatabase } from "../db/connection";
import { git } from "../git/run-git";
import { backUp } from "./back-up";
import { restore } from "./restore";

let whole: string;

function useFolders(dataDir, keysDir = path.join(dataDir, "keys")) {
  vi.stubEnv("REINS_DATA_DIR", dataDir);
  vi.stubEnv("REINS_KEYS_DIR", keysDir);
  Reflect.deleteProperty(globalThis, Symbol.for("reins.config"));
}

beforeAll(async () => {
  await openDatabase();
  await closeDatabase();
  mkdirSync(config().keysDir);
  writeFileSync(keyPath("proof.key"), "the key");
  await git(["init", "--quiet", "--bare", dataPath("projects/one/store.git")]);
  whole = scratchFolder();
  await backUp(whole);
});

test("keys are restored to the folder where Reins reads them, and never over other keys", async () => {
  const keys = scratchFolder();
  useFolders(scratchFolder(), keys);
  await restore(whole);
  expect(readFileSync(keyPath("proof.key"), "utf8")).toBe("the key");
  expect(existsSync(dataPath("keys"))).toBe(false);

  useFolders(scratchFolder(), keys);
  await restore(whole);
  writeFileSync(keyPath("proof.key"), "another key");
  useFolders(scratchFolder(), keys);
  await expect(restore(whole)).rejects.toThrow("is not the backup's key");
  expect(readFileSync(keyPath("proof.key"), "utf8")).toBe("another key");
});

const remove = (file) => rmSync(file, { recursive: true });

test.each([
  ["keys", remove, "it has no keys/proof.key"],
  ["projects/one", remove, "it has no projects/one/store.git"],
  ["projects/one/store.git/objects", remove, "not a git repository"],
  ["reins.db", (file) => truncateSync(file, 40_000), "reins.db is damaged"],
  ["reins.db", (file) => truncateSync(file), "reins.db is damaged (it is empty)"],
])("a backup with damage to %s is refused, and nothing is restored", async (part, damage, message) => {
  const damaged = scratchFolder();
  cpSync(whole, damaged, { recursive: true });
  damage(path.join(damaged, part));
  useFolders(scratchFolder());
  await expect(restore(damaged)).rejects.toThrow(message);
  expect(readdirSync(config().dataDir)).toEqual([]);
});

test("a backup that fails leaves its folder ready for another try", async () => {
  useFolders(scratchFolder());
  await restore(whole);
  remove(dataPath("projects/one/store.git/objects"));
  const folder = scratchFolder();
  await expect(backUp(folder)).rejects.toThrow("not a git repository");
  expect(readdirSync(folder)).toEqual([]);
});
