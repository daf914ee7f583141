import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { findPostgres } from "./scripts/system-packages.mjs";

const testFiles = ["lib", "components", "scripts"]
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`))
  .filter((file) => file.endsWith(".test.ts") && !file.includes("node_modules"));

function filesWith(pattern: RegExp): string[] {
  return testFiles.filter((file) => pattern.test(readFileSync(file, "utf8")));
}

/** Loading the modules costs more than most files' tests, so files share a process unless they replace a module. */
const mocking = filesWith(/^vi\.mock\(/m);

/** Their time goes to git and to other programs, whichever database is behind them. */
const NOT_ABOUT_DATA = /opencode|lib\/cli|lib\/projects\/workspaces|lib\/proposals\/landing|pull-requests/;

const domain = filesWith(/^with(Runtime|Database)\(\)/m).filter(
  (file) => !NOT_ABOUT_DATA.test(file) && !file.includes("sqlite"),
);

/** CI has 30 minutes, so `npm test` runs only these on PostgreSQL, and `npm run test:postgres` all. */
const CLOSE_TO_THE_DATABASE =
  /^lib\/(platform|access|models|proofs|insights|api|webhooks)\/|main-job|housekeeping|runs\/runs/;

const onPostgres = { exclude: mocking, globalSetup: "lib/testing/postgres-suite.ts" };

const postgres = [
  { ...onPostgres, name: "postgres", include: domain.filter((file) => CLOSE_TO_THE_DATABASE.test(file)) },
  { ...onPostgres, name: "postgres-rest", include: domain.filter((file) => !CLOSE_TO_THE_DATABASE.test(file)) },
];

const projects = [
  { name: "sqlite", include: testFiles, exclude: [...mocking, "**/postgres.test.ts"] },
  { name: "mocked", include: mocking, isolate: true },
  ...(findPostgres() ? postgres : []),
];

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: projects.map((test) => ({ extends: true, test })),
    isolate: false,
    maxWorkers: availableParallelism(),
    setupFiles: ["lib/testing/isolate.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});
