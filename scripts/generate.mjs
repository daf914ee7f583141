// Writes prisma/generated: the Prisma client for each database, and the migrations as a module that a bundle can carry.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { forPostgres } from "./postgres-schema.mjs";

process.chdir(path.join(import.meta.dirname, "../prisma"));

/** @param {string} schema */
function generate(schema) {
  execFileSync(
    process.execPath,
    ["../node_modules/prisma/build/index.js", "generate", "--no-hints", "--schema", schema],
    {
      stdio: ["ignore", "ignore", "inherit"],
      // Generating needs no schema engine, but Prisma downloads one unless this names an executable.
      env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
    },
  );
}

/**
 * @param {string} provider
 * @returns {string}
 */
function migrationsOf(provider) {
  const names = readdirSync(`migrations/${provider}`).sort();
  return JSON.stringify(names.map((name) => readFileSync(`migrations/${provider}/${name}`, "utf8")));
}

generate("schema.prisma");

// The two clients differ in one file, so the second is given the types of the first.
mkdirSync("generated/draft");
writeFileSync("generated/draft/schema.prisma", forPostgres(readFileSync("schema.prisma", "utf8")));
generate("generated/draft/schema.prisma");
renameSync("generated/draft/generated/internal/class.ts", "generated/internal/postgres-class.ts");
rmSync("generated/draft", { recursive: true });
writeFileSync(
  "generated/postgres.ts",
  `// @ts-nocheck
import type { PrismaClient } from "./client";
import { getPrismaClientClass } from "./internal/postgres-class";
export const PostgresClient: typeof PrismaClient = getPrismaClientClass();
`,
);

writeFileSync(
  "generated/migrations.ts",
  `export const migrations: readonly string[] = ${migrationsOf("sqlite")};
export const postgresMigrations: readonly string[] = ${migrationsOf("postgresql")};
`,
);
