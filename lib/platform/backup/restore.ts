import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import path from "node:path";
import Database from "better-sqlite3";
import { messageOf } from "@/lib/base/errors";
import { config, dataPath, keyPath } from "../config";
import { DATABASE_FILE, openSqlite } from "../db/sqlite";
import { fromJson } from "../db/stored";
import { copyIfPresent, fillEmptyFolder, flushDisks, MANIFEST, manifest, OTHER_FILES } from "./backup-folder";
import { copyStores } from "./copy-stores";
import { moveToPostgres } from "./move";

export async function restore(folder: string): Promise<string> {
  const { dataDir, keysDir, databaseUrl } = config();
  requireParts(folder, [MANIFEST, DATABASE_FILE, "keys/proof.key"]);
  const { taken_at, data_dir, stores } = fromJson(manifest, await readFile(path.join(folder, MANIFEST), "utf8"));
  requireParts(
    folder,
    stores.map((name) => `projects/${name}/store.git`),
  );
  await fillEmptyFolder(dataDir, "Set REINS_DATA_DIR to an empty folder.", async () => {
    refuseOtherKeys(path.join(folder, "keys"));
    await cp(path.join(folder, DATABASE_FILE), dataPath(DATABASE_FILE));
    refuseDamaged(dataPath(DATABASE_FILE));
    await rehome(data_dir);
    await copyStores(path.join(folder, "projects"), dataPath("projects"));
    await copyIfPresent(folder, dataDir, OTHER_FILES);
    await cp(path.join(folder, "keys"), keysDir, { recursive: true, force: false });
    await (databaseUrl && moveToPostgres());
  });
  await flushDisks();
  return `The backup of ${taken_at} is restored to ${dataDir}, with its keys in ${keysDir}. Start Reins.`;
}

function requireParts(folder: string, parts: string[]): void {
  const missing = parts.find((part) => !existsSync(path.join(folder, part)));
  if (missing) {
    throw new Error(`${folder} is not a whole backup: it has no ${missing}. Name a folder that "reins backup" wrote.`);
  }
}

function refuseOtherKeys(keys: string): void {
  for (const name of readdirSync(keys).filter((one) => existsSync(keyPath(one)))) {
    if (!readFileSync(keyPath(name)).equals(readFileSync(path.join(keys, name)))) {
      throw new Error(`${keyPath(name)} is not the backup's key. Set REINS_KEYS_DIR to an empty folder.`);
    }
  }
}

function refuseDamaged(file: string): void {
  const database = new Database(file);
  try {
    const verdict = database.pragma("quick_check(1)", { simple: true });
    // An empty file is a sound database, to SQLite.
    if (verdict !== "ok" || database.pragma("user_version", { simple: true }) === 0) {
      throw new Error(verdict === "ok" ? "it is empty" : String(verdict));
    }
  } catch (cause) {
    throw new Error(`The backup's ${DATABASE_FILE} is damaged (${messageOf(cause)}). Use another backup.`, { cause });
  } finally {
    database.close();
  }
}

/** Opening the copy migrates it, or refuses it. A repository that lay in the old data folder now lies in the new one. */
async function rehome(oldFolder: string): Promise<void> {
  const { writer, close } = await openSqlite(dataPath(DATABASE_FILE));
  try {
    for (const { id, repository } of await writer.project.findMany({ where: { sample: true } })) {
      await writer.project.update({
        where: { id },
        data: { repository: dataPath(path.relative(oldFolder, repository)) },
      });
    }
  } finally {
    await close();
  }
}
