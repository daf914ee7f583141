// `new NAME` writes each database's migration from the last migrated schema to the current one.
// `check` fails unless the migrations, applied in order, give the tables that the schema describes.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import { type DiffTarget, SchemaEngine } from "@prisma/schema-engine-wasm";
import Database from "better-sqlite3";
import { forPostgres } from "./postgres-schema.mjs";

const SCHEMA = "prisma/schema.prisma";
const MIGRATED_SCHEMA = "prisma/migrations/schema.snapshot";

type Provider = "sqlite" | "postgresql";

function folderOf(provider: Provider): string {
  return `prisma/migrations/${provider}`;
}

/** From the schema in the file `earlier`, or from nothing, to the current one. */
async function sqlFor(provider: Provider, earlier: string | null): Promise<string> {
  const derive = provider === "postgresql" ? forPostgres : String;
  const read = (file: string): string => derive(readFileSync(file, "utf8"));
  // The engine insists on a database, but takes the dialect of a comparison from the schemas.
  const adapter = new PrismaBetterSqlite3({ url: ":memory:" });
  const schemaAt = (file: string): DiffTarget => ({
    tag: "schemaDatamodel",
    files: [{ path: SCHEMA, content: read(file) }],
  });
  const engine = await SchemaEngine.new(
    { datamodels: [[SCHEMA, read(SCHEMA)]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(adapter),
  );
  const from: DiffTarget = earlier ? schemaAt(earlier) : { tag: "empty" };
  const filters = { externalTables: [], externalEnums: [] };
  const { stdout } = await engine.diff({ from, to: schemaAt(SCHEMA), script: true, exitCode: false, filters });
  return stdout ?? "";
}

/**
 * Columns, indexes and foreign keys, in an order that does not depend on how they came to be. The schema has no words
 * for a trigger or a virtual table, so those are left to the tests of what they do.
 */
function structureAfter(scripts: string[]): unknown[] {
  const database = new Database(":memory:");
  for (const sql of scripts) {
    database.exec(sql);
  }
  return database
    .prepare(
      `SELECT t.name AS owner, json_array(c.name, c.type, c."notnull", c.dflt_value, c.pk) AS part
         FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table'
       UNION SELECT t.name, json_array(k."from", k."table", k."to", k.on_delete)
         FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'
       UNION SELECT tbl_name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL
       ORDER BY 1, 2`,
    )
    .all();
}

async function writeMigration(provider: Provider, name: string): Promise<void> {
  const count = readdirSync(folderOf(provider)).length;
  const file = `${folderOf(provider)}/${String(count + 1).padStart(4, "0")}-${name}.sql`;
  writeFileSync(file, await sqlFor(provider, count === 0 ? null : MIGRATED_SCHEMA));
  console.log(`Wrote ${file}. Read it: a rename comes out as a drop and an add.`);
}

async function checkMigrations(): Promise<void> {
  const migrations = readdirSync(folderOf("sqlite"))
    .sort()
    .map((name) => readFileSync(`${folderOf("sqlite")}/${name}`, "utf8"));
  const isWhole = isDeepStrictEqual(structureAfter(migrations), structureAfter([await sqlFor("sqlite", null)]));
  if (!isWhole || !(await sqlFor("postgresql", MIGRATED_SCHEMA)).includes("empty migration")) {
    throw new Error(`The migrations do not match ${SCHEMA}. Run: npm run migration -- NAME`);
  }
  console.log("The migrations match the schema.");
}

const [command, name] = process.argv.slice(2);
if (command === "check") {
  await checkMigrations();
} else if (command === "new" && name) {
  await writeMigration("sqlite", name);
  await writeMigration("postgresql", name);
  copyFileSync(SCHEMA, MIGRATED_SCHEMA);
} else {
  throw new Error("Usage: migrations.ts check | new NAME");
}
