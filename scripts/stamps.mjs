import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

const TEST_CODE = /\.test\.tsx?$|^lib\/testing$/;

/**
 * @param {string} root
 * @param {string} entry
 * @returns {string[]}
 */
function filesUnder(root, entry) {
  const stats = statSync(path.join(root, entry), { throwIfNoEntry: false });
  if (!stats || TEST_CODE.test(entry)) {
    return [];
  }
  if (!stats.isDirectory()) {
    return [entry];
  }
  const names = readdirSync(path.join(root, entry)).sort();
  return names.flatMap((name) => filesUnder(root, `${entry}/${name}`));
}

/**
 * Does `work` unless it has finished before on inputs with the same names and content.
 * @param {{ root: string, inputs: string[], output: string }} step Files and folders, relative to `root`.
 * @param {() => Promise<void>} work Makes the `output` folder.
 * @returns {Promise<void>}
 */
export async function unlessCurrent({ root, inputs, output }, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesUnder(root, input))) {
    const content = readFileSync(path.join(root, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  const stamp = hash.digest("hex");
  const stampFile = path.join(root, output, ".stamp");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) {
    return;
  }
  rmSync(stampFile, { force: true });
  await work();
  writeFileSync(stampFile, stamp);
}

/**
 * Whether npm's own record of node_modules has every package of the lockfile, at its version.
 * An optional package may be for another system, so it may be absent.
 * @param {string} root
 * @returns {boolean}
 */
export function isInstalled(root) {
  const record = path.join(root, "node_modules/.package-lock.json");
  if (!existsSync(record)) {
    return false;
  }
  const installed = JSON.parse(readFileSync(record, "utf8")).packages;
  const locked = JSON.parse(readFileSync(path.join(root, "package-lock.json"), "utf8")).packages;
  return Object.entries(locked).every(([place, { version, optional }]) =>
    place in installed ? installed[place].version === version : place === "" || optional,
  );
}
