import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import path from "node:path";

/** @typedef {[program: string, ...args: string[]]} Command */

export const root = path.dirname(import.meta.dirname);

/**
 * Runs a command in the checkout, and resolves to its exit code. A signal to this process ends both.
 * @param {Command} command
 * @param {Record<string, string>} [env]
 * @returns {Promise<number>}
 */
export async function exitCodeOf([program, ...args], env = {}) {
  const child = spawn(program, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    child.once("exit", () => process.exit(1));
    child.kill(signal);
  };
  process.on("SIGTERM", forward).on("SIGINT", forward);
  try {
    const [code] = await once(child, "close");
    return code ?? 1;
  } finally {
    process.off("SIGTERM", forward).off("SIGINT", forward);
  }
}

/**
 * Runs a command, and ends this process if it fails.
 * @param {Command} command
 * @param {Record<string, string>} [env]
 * @returns {Promise<void>}
 */
export async function run(command, env) {
  if ((await exitCodeOf(command, env)) !== 0) {
    console.error(`\n"${command.join(" ")}" failed. The cause is above.`);
    process.exit(1);
  }
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The first of `programs` that can be run. Each is a name on PATH, or a path.
 * @param {string[]} programs
 * @returns {string | undefined}
 */
export function findProgram(...programs) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return programs.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(isExecutable);
}
