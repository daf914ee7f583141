import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import Database from "better-sqlite3";
import { tieToFolder } from "../cluster/identity";
import { config, dataPath, keyPath } from "../config";
import { releaseFolder, takeFolder } from "../db/folder-lock";
import { openPostgres } from "../db/postgres/open";
import { DATABASE_FILE, openSqlite } from "../db/sqlite";
import { usingStores } from "../db/store";
import { copyTables } from "./copy-tables";

/** The old file is kept under another name, so that a start with no URL cannot bring back stale data. */
export async function moveToPostgres(): Promise<string> {
  const { dataDir, keysDir, databaseUrl } = config();
  const file = dataPath(DATABASE_FILE);
  if (!databaseUrl) {
    throw new Error("Set REINS_DATABASE_URL to the empty PostgreSQL database that is to take the data.");
  }
  if (!existsSync(file)) {
    throw new Error(`${dataDir} holds no SQLite database. Set REINS_DATA_DIR as the server has it.`);
  }
  if (!existsSync(keyPath("proof.key"))) {
    throw new Error(`${keysDir} holds no keys. Set REINS_KEYS_DIR as the server has it.`);
  }
  if (!takeFolder()) {
    throw new Error(`A Reins server is using ${dataDir}. Stop it first.`);
  }
  try {
    const count = await usingStores(
      () => openSqlite(file),
      () => openPostgres(databaseUrl, "server"),
      async (from, to) => {
        await tieToFolder(from.writer);
        return copyTables(from, to);
      },
    );
    // Leaving WAL mode folds the log into the file, which is then whole by itself.
    new Database(file).exec("PRAGMA journal_mode = DELETE").close();
    await rename(file, `${file}.moved`);
    return `${count} rows are now in PostgreSQL. Start Reins with the same REINS_DATABASE_URL and data folder.`;
  } finally {
    releaseFolder();
  }
}
