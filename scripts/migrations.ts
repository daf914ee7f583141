// `new NAME` writes the migration from the last migrated schema to the current one.
// `check` fails unless the migrations, applied in order, give the tables that the schema describes.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { DiffTarget, SchemaEngine } from "@prisma/schema-engine-wasm";
import Database from "better-sqlite3";

const SCHEMA = "prisma/schema.prisma";
const MIGRATED_SCHEMA = "prisma/migrations/schema.snapshot";
const FOLDER = "prisma/migrations/sqlite";
const ENGINE = "@prisma/schema-engine-wasm/schema_engine_bg";

/** The package's entry imports its WebAssembly as a module, which Node 20 cannot do. */
async function loadEngine(): Promise<SchemaEngine> {
  const bindings = await import(ENGINE);
  const code = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve(ENGINE)));
  const { instance } = await WebAssembly.instantiate(code, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(instance.exports);
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaBetterSqlite3({ url: ":memory:" }));
  return bindings.SchemaEngine.new({ datamodels: [[SCHEMA, readFileSync(SCHEMA, "utf8")]] }, () => {}, adapter);
}

function schemaAt(path: string): DiffTarget {
  return { tag: "schemaDatamodel", files: [{ path: SCHEMA, content: readFileSync(path, "utf8") }] };
}

async function sqlFrom(from: DiffTarget): Promise<string> {
  const engine = await loadEngine();
  const filters = { externalTables: [], externalEnums: [] };
  const { stdout } = await engine.diff({ from, to: schemaAt(SCHEMA), script: true, exitCode: false, filters });
  return stdout ?? "";
}

/** Columns, indexes and foreign keys, in an order that does not depend on how they came to be. */
function structureAfter(scripts: string[]): unknown[] {
  const database = new Database(":memory:");
  for (const sql of scripts) {
    database.exec(sql);
  }
  return database
    .prepare(
      `SELECT t.name AS owner, json_array(c.name, c.type, c."notnull", c.dflt_value, c.pk) AS part
         FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'
       UNION SELECT t.name, json_array(k."from", k."table", k."to", k.on_delete)
         FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'
       UNION SELECT tbl_name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL
       ORDER BY 1, 2`,
    )
    .all();
}

async function writeMigration(name: string): Promise<void> {
  const file = `${FOLDER}/${String(readdirSync(FOLDER).length + 1).padStart(4, "0")}-${name}.sql`;
  writeFileSync(file, await sqlFrom(existsSync(MIGRATED_SCHEMA) ? schemaAt(MIGRATED_SCHEMA) : { tag: "empty" }));
  copyFileSync(SCHEMA, MIGRATED_SCHEMA);
  console.log(`Wrote ${file}. Read it: a rename comes out as a drop and an add.`);
}

async function checkMigrations(): Promise<void> {
  const migrations = readdirSync(FOLDER)
    .sort()
    .map((name) => readFileSync(`${FOLDER}/${name}`, "utf8"));
  if (!isDeepStrictEqual(structureAfter(migrations), structureAfter([await sqlFrom({ tag: "empty" })]))) {
    throw new Error(`The migrations do not match ${SCHEMA}. Run: npm run migration -- NAME`);
  }
  console.log("The migrations match the schema.");
}

const [command, name] = process.argv.slice(2);
if (command === "check") {
  await checkMigrations();
} else if (command === "new" && name) {
  await writeMigration(name);
} else {
  throw new Error("Usage: migrations.ts check | new NAME");
}
