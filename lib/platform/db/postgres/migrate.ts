import { runMigrations } from "graphile-worker";
import type { Pool } from "pg";
import { postgresMigrations } from "@/prisma/generated/migrations";
import { checkVersion } from "../versions";
import { graphileLogger } from "./graphile-logger";

/** The advisory lock that every writing transaction holds. */
export const WRITE_LOCK = "SELECT pg_advisory_xact_lock(1919248750, 0)";

/** Brings a database up to date in one transaction, however many processes start at once. */
export async function migratePostgres(pool: Pool, mayMigrate = true): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; ${WRITE_LOCK}; CREATE TABLE IF NOT EXISTS "_Migration" (number integer PRIMARY KEY)`);
    const applied = (await client.query('SELECT number FROM "_Migration"')).rows.length;
    checkVersion("The database", applied, postgresMigrations.length, mayMigrate);
    for (const [index, sql] of postgresMigrations.slice(applied).entries()) {
      await client.query(sql);
      await client.query('INSERT INTO "_Migration" VALUES ($1)', [applied + index + 1]);
    }
    await runMigrations({ pgPool: pool, logger: graphileLogger() });
    await client.query("COMMIT");
  } finally {
    // Closing the connection rolls back whatever was not committed.
    client.release(true);
  }
}
