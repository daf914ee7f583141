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
const NOT_ABOUT_DATA = /opencode|lib\/cli|lib\/projects\/workspaces|lib\/proposals\/landing/;

const domain = filesWith(/^with(Runtime|Database)\(\)/m).filter(
  (file) => !NOT_ABOUT_DATA.test(file) && !file.includes("sqlite"),
);

/** On PostgreSQL these would add five minutes to `npm test`, so there they are left to `npm run test:postgres`. */
const SLOW =
  /^lib\/sample|outside\.test|\/(gates|conflicts|merge-queue|bounded|teams|draws|fork-unit|steer|every-state|exploration|tree|regressions|mcp)\.test/;

const onPostgres = { exclude: mocking, globalSetup: "lib/testing/postgres-suite.ts" };

const postgres = [
  { ...onPostgres, name: "postgres", include: domain.filter((file) => !SLOW.test(file)) },
  { ...onPostgres, name: "postgres-slow", include: domain.filter((file) => SLOW.test(file)) },
];

const projects = [
  { name: "sqlite", include: testFiles, exclude: mocking },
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
