// Writes prisma/generated: the Prisma client, and the migrations as a module that a bundle can carry.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

const root = path.dirname(import.meta.dirname);
const folder = path.join(root, "prisma/migrations/sqlite");

execFileSync(process.execPath, ["node_modules/prisma/build/index.js", "generate", "--no-hints"], {
  cwd: root,
  stdio: ["ignore", "ignore", "inherit"],
  // Generating needs no schema engine, but Prisma downloads one unless this names an executable.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
});

const migrations = readdirSync(folder)
  .sort()
  .map((name) => readFileSync(path.join(folder, name), "utf8"));
writeFileSync(
  path.join(root, "prisma/generated/migrations.ts"),
  `export const migrations: readonly string[] = ${JSON.stringify(migrations)};\n`,
);
