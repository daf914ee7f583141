// `npm test`. In CI nothing may be skipped: a missing program or a skipped test is a failure.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import "./prepare.mjs";
import { exitCodeOf, root } from "./run.mjs";
import { isInstalled } from "./stamps.mjs";
import { findChromium, installSystemPackages } from "./system-packages.mjs";

/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */
/** @typedef {import("vitest/node").JsonTestResults & import("@playwright/test/reporter").JSONReport} Report */

const reports = mkdtempSync(path.join(tmpdir(), "reins-reports-"));
process.on("exit", () => rmSync(reports, { recursive: true, force: true }));

/**
 * A suite can fail with no failed test, when a file does not load. That counts as one.
 * @param {number} exitCode
 * @param {string} file
 * @param {(report: Report) => Tally} count
 * @returns {Tally}
 */
function tally(exitCode, file, count) {
  const counted = existsSync(file)
    ? count(JSON.parse(readFileSync(file, "utf8")))
    : { passed: 0, failed: 0, skipped: 0 };
  return { ...counted, failed: Math.max(counted.failed, exitCode === 0 ? 0 : 1) };
}

/**
 * The real agent that the ACP tests drive. It is too large to be a dependency of Reins itself.
 * @returns {Promise<void>}
 */
async function installOpenCode() {
  const folder = path.join(root, "lib/testing/opencode");
  if (!isInstalled(folder)) {
    await exitCodeOf(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder]);
  }
}

/** @returns {Promise<Tally>} */
async function runVitest() {
  const file = path.join(reports, "vitest.json");
  const options = ["--project=!postgres-rest", "--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const exitCode = await exitCodeOf(["node_modules/.bin/vitest", "run", ...options], { NODE_ENV: "test" });
  return tally(exitCode, file, (report) => ({
    passed: report.numPassedTests,
    failed: report.numFailedTests,
    skipped: report.numPendingTests + report.numTodoTests,
  }));
}

/** @returns {Promise<Tally>} */
async function runPlaywright() {
  const file = path.join(reports, "playwright.json");
  const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: file };
  const exitCode = await exitCodeOf(["node_modules/.bin/playwright", "test", "--reporter=list,json"], env);
  return tally(exitCode, file, ({ stats }) => ({
    passed: stats.expected + stats.flaky,
    failed: stats.unexpected,
    skipped: stats.skipped,
  }));
}

await installOpenCode();
const missing = await installSystemPackages();
const tallies = [await runVitest(), ...(findChromium() ? [await runPlaywright()] : [])];

/**
 * @param {keyof Tally} outcome
 * @returns {number}
 */
function total(outcome) {
  return tallies.reduce((sum, counts) => sum + counts[outcome], 0);
}

console.log();
for (const { debian, tests } of missing) {
  console.log(`Skipped ${tests}, since ${debian} is missing and could not be installed.`);
}
if (total("skipped") > 0) {
  console.log(`Tests skipped: ${total("skipped")}.`);
}
const failed = total("failed") + (process.env.CI ? missing.length + total("skipped") : 0);
console.log(`${total("passed")} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
