import pg from "pg";
import type { TestProject } from "vitest/node";
import { migratePostgres } from "@/lib/platform/db/postgres/migrate";
import { createDatabase, startPostgres } from "./postgres";

/** Starts the server that a whole suite shares, with one migrated database for each test file to copy. */
export default async function setUp(project: TestProject): Promise<() => Promise<void>> {
  const server = await startPostgres();
  const template = await createDatabase(server.url);
  const pool = new pg.Pool({ connectionString: template }).on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  await migratePostgres(pool);
  await pool.end();
  project.provide("postgres", { url: server.url, template: new URL(template).pathname.slice(1) });
  return server.stop;
}

declare module "vitest" {
  interface ProvidedContext {
    postgres?: { url: string; template: string };
  }
}
