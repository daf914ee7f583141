import { existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import path from "node:path";
import Database from "better-sqlite3";
import { requireIdentity } from "../cluster/identity";
import { STORE_MARKER } from "../cluster/store-marker";
import { config, dataPath, keyPath } from "../config";
import { copyTo } from "../db/migrate";
import { openPostgres } from "../db/postgres/open";
import { DATABASE_FILE, openSqlite } from "../db/sqlite";
import { usingStores } from "../db/store";
import { copyIfPresent, fillEmptyFolder, flushDisks, MANIFEST, OTHER_FILES } from "./backup-folder";
import { copyStores } from "./copy-stores";
import { copyTables } from "./copy-tables";

/** The database goes first. A commit is stored before any row names it, so the git stores then hold all that it needs. */
export async function backUp(folder: string): Promise<string> {
  const { dataDir, keysDir, databaseUrl } = config();
  if (!existsSync(keyPath("proof.key")) || !existsSync(dataPath(databaseUrl ? STORE_MARKER : DATABASE_FILE))) {
    throw new Error(`${dataDir} holds no Reins instance. Set the same variables as the server has.`);
  }
  await fillEmptyFolder(folder, "Name a new folder.", async () => {
    const takenAt = new Date().toISOString();
    await copyDatabase(path.join(folder, DATABASE_FILE));
    const stores = await copyStores(dataPath("projects"), path.join(folder, "projects"));
    await cp(keysDir, path.join(folder, "keys"), { recursive: true, dereference: true });
    await copyIfPresent(dataDir, folder, OTHER_FILES);
    await flushDisks();
    const contents = JSON.stringify({ taken_at: takenAt, data_dir: dataDir, stores });
    await writeFile(path.join(folder, MANIFEST), contents, { flush: true });
  });
  return `The backup is in ${folder}. It holds the keys, so keep it as private as the server.`;
}

async function copyDatabase(copy: string): Promise<void> {
  const { databaseUrl } = config();
  if (databaseUrl) {
    await usingStores(
      () => openPostgres(databaseUrl, "guest"),
      () => openSqlite(copy),
      async (from, to) => {
        await from.reader.$connect();
        from.taps.reader.attach(from.reader);
        await requireIdentity(from.reader, "server");
        await copyTables(from, to);
      },
    );
  } else {
    const database = new Database(dataPath(DATABASE_FILE), { readonly: true });
    copyTo(database, copy);
    database.close();
  }
}
