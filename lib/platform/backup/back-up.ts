import { existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import path from "node:path";
import Database from "better-sqlite3";
import { config, dataPath } from "../config";
import { copyTo } from "../db/migrate";
import { openPostgres } from "../db/postgres/open";
import { DATABASE_FILE, openSqlite } from "../db/sqlite";
import { usingStores } from "../db/store";
import { copyIfPresent, flushDisks, MANIFEST, makeEmptyFolder, OTHER_FILES } from "./backup-folder";
import { copyStores } from "./copy-stores";
import { copyTables } from "./copy-tables";

/** The database goes first. A commit is stored before any row names it, so the git stores then hold all that it needs. */
export async function backUp(folder: string): Promise<string> {
  const { dataDir, keysDir, databaseUrl } = config();
  if (!existsSync(keysDir) || !existsSync(dataPath(databaseUrl ? "projects/.store-id" : DATABASE_FILE))) {
    throw new Error(`${dataDir} holds no Reins instance. Set the same variables as the server has.`);
  }
  await makeEmptyFolder(folder, "Name a new folder.");
  const takenAt = new Date().toISOString();
  const copy = path.join(folder, DATABASE_FILE);
  if (databaseUrl) {
    await usingStores(
      () => openPostgres(databaseUrl, "guest"),
      () => openSqlite(copy),
      copyTables,
    );
  } else {
    const database = new Database(dataPath(DATABASE_FILE), { readonly: true });
    copyTo(database, copy);
    database.close();
  }
  await copyStores(dataPath("projects"), path.join(folder, "projects"));
  await cp(keysDir, path.join(folder, "keys"), { recursive: true, dereference: true });
  await copyIfPresent(dataDir, folder, OTHER_FILES);
  await flushDisks();
  await writeFile(path.join(folder, MANIFEST), JSON.stringify({ taken_at: takenAt, data_dir: dataDir }), {
    flush: true,
  });
  return `The backup is in ${folder}. It holds the keys, so keep it as private as the server.`;
}
