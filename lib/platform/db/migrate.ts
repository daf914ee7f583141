import { mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";
import { migrations } from "@/prisma/generated/migrations";
import { writeIndexStatistics } from "./index-statistics";
import { checkVersion } from "./versions";

/** Brings a database up to date in one transaction. `user_version` counts the migrations that it has had. */
export function migrate(file: string, steps: readonly string[] = migrations, mayMigrate = true): void {
  const database = new Database(file);
  try {
    const applied = Number(database.pragma("user_version", { simple: true }));
    checkVersion(file, applied, steps.length, mayMigrate);
    database.pragma("journal_mode = WAL");
    if (applied === steps.length) {
      return;
    }
    if (applied > 0) {
      copyTo(database, path.join(path.dirname(file), "backups", `before-migration-${applied + 1}.db`));
    }
    // A migration rebuilds a table by dropping it, which must not cascade. The pragma does nothing inside a transaction.
    database.pragma("foreign_keys = OFF");
    const applyRest = database.transaction(() => {
      for (const sql of steps.slice(applied)) {
        database.exec(sql);
      }
      writeIndexStatistics(database);
      database.pragma(`user_version = ${steps.length}`);
    });
    applyRest.exclusive();
  } finally {
    database.close();
  }
}

/** Writes the database as it is at one moment, even while another process writes to it. No half copy gets the name. */
export function copyTo(database: Database.Database, file: string): void {
  const draft = `${file}.new`;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  database.prepare("VACUUM INTO ?").run(draft);
  renameSync(draft, file);
}
