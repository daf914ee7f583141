import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { findPostgres } from "./scripts/system-packages.mjs";

/** The domain suite: every test file that opens a database. */
function domainTests(): string[] {
  return readdirSync("lib", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".test.ts") && !file.includes("node_modules"))
    .map((file) => `lib/${file}`)
    .filter((file) => /^with(Runtime|Database)\(\)/m.test(readFileSync(file, "utf8")));
}

const sqlite = { name: "sqlite", include: ["{lib,components,scripts}/**/*.test.ts"] };
const postgres = { name: "postgres", include: domainTests(), globalSetup: "lib/testing/postgres-suite.ts" };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: [sqlite, ...(findPostgres() ? [postgres] : [])].map((test) => ({ extends: true, test })),
    maxWorkers: availableParallelism(),
    setupFiles: ["lib/testing/isolate.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});
