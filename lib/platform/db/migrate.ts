import Database from "better-sqlite3";
import { migrations } from "@/prisma/generated/migrations";

/** Brings a database up to date in one transaction. `user_version` counts the migrations that it has had. */
export function migrate(file: string, steps: readonly string[] = migrations): void {
  const database = new Database(file);
  try {
    const applied = Number(database.pragma("user_version", { simple: true }));
    if (applied > steps.length) {
      throw new Error(`${file} was written by a newer version of Reins. Upgrade Reins to open it.`);
    }
    database.pragma("journal_mode = WAL");
    // A migration rebuilds a table by dropping it, which must not cascade. The pragma does nothing inside a transaction.
    database.pragma("foreign_keys = OFF");
    const applyRest = database.transaction(() => {
      for (const sql of steps.slice(applied)) {
        database.exec(sql);
      }
      database.pragma(`user_version = ${steps.length}`);
    });
    applyRest.exclusive();
  } finally {
    database.close();
  }
}
