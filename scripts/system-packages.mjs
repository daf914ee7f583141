import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { exitCodeOf, findProgram } from "./run.mjs";

/** @typedef {{ debian: string, find: () => string | undefined, tests: string }} Need */

/** @returns {string | undefined} */
export function findChromium() {
  const { CHROMIUM_PATH } = process.env;
  if (CHROMIUM_PATH) {
    return findProgram(CHROMIUM_PATH);
  }
  const onMac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  return findProgram("chromium", "chromium-browser", "google-chrome", onMac);
}

/**
 * Debian keeps the server's programs off the PATH, in a folder for each version.
 * @returns {string | undefined}
 */
export function findPostgres() {
  const versions = existsSync("/usr/lib/postgresql") ? readdirSync("/usr/lib/postgresql") : [];
  return findProgram(...versions.map((version) => `/usr/lib/postgresql/${version}/bin/postgres`), "postgres");
}

/** @type {Need[]} */
const needs = [
  { debian: "chromium", find: findChromium, tests: "the browser tests" },
  { debian: "bubblewrap", find: () => findProgram("bwrap"), tests: "the sandbox tests" },
  { debian: "apache2-bin", find: () => findProgram("apache2", "/usr/sbin/apache2"), tests: "the WebDAV tests" },
  { debian: "postgresql", find: findPostgres, tests: "the PostgreSQL tests" },
  { debian: "nginx-light", find: () => findProgram("nginx", "/usr/sbin/nginx"), tests: "the proxy tests" },
  { debian: "ripgrep", find: () => findProgram("rg"), tests: "the OpenCode tests" },
  { debian: "curl", find: () => findProgram("curl"), tests: "the examples of the manual" },
];

/**
 * How to run apt-get here with no prompt, if there is a way.
 * @returns {import("./run.mjs").Command | undefined}
 */
function aptGet() {
  if (!findProgram("apt-get")) {
    return undefined;
  }
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  if (process.getuid?.() === 0) {
    return ["env", ...command];
  }
  return spawnSync("sudo", ["-n", "true"]).status === 0 ? ["sudo", "-n", "env", ...command] : undefined;
}

/**
 * Installs the programs that the tests need, and returns those that are still missing.
 * @returns {Promise<Need[]>}
 */
export async function installSystemPackages() {
  const missing = needs.filter((need) => !need.find());
  const apt = missing.length > 0 ? aptGet() : undefined;
  if (apt) {
    await exitCodeOf([...apt, "update"]);
    for (const { debian } of missing) {
      console.log(`Installing ${debian}.`);
      await exitCodeOf([...apt, "install", "--yes", "--no-install-recommends", debian]);
    }
  }
  return missing.filter((need) => !need.find());
}
