// Turns Next's standalone output into a folder that survives `npm pack` and runs on another machine.
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

/** Next also copies whatever a computed path in the code could mean, which can be the whole checkout. */
const KEPT = [".next", "node_modules", "package.json", "server.js"];

/** The one native addon. It is the package's one dependency, so npm brings the build for the installing machine. */
const ADDON = "better-sqlite3";

/** Native code for the image optimiser, which is off. */
const UNUSED = ["sharp", "@img"];

/**
 * The server loads each external package through a link, and `npm pack` drops links.
 * @param {string} folder
 * @returns {void}
 */
function replaceLinks(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const place = path.join(folder, entry.name);
    if (entry.isDirectory()) {
      replaceLinks(place);
    } else if (entry.isSymbolicLink()) {
      replaceLink(place);
    }
  }
}

/**
 * @param {string} link
 * @returns {void}
 */
function replaceLink(link) {
  const target = realpathSync(link);
  rmSync(link);
  if (path.basename(target) === ADDON) {
    mkdirSync(link);
    writeFileSync(path.join(link, "index.js"), `module.exports = require("${ADDON}");\n`);
  } else {
    cpSync(target, link, { recursive: true });
  }
}

/**
 * @param {string} root A checkout in which `next build` has just run.
 * @param {string} server The folder to make.
 * @returns {void}
 */
export function assembleServer(root, server) {
  rmSync(server, { recursive: true, force: true });
  mkdirSync(server, { recursive: true });
  for (const entry of KEPT) {
    renameSync(path.join(root, ".next/standalone", entry), path.join(server, entry));
  }
  cpSync(path.join(root, ".next/static"), path.join(server, ".next/static"), { recursive: true });
  if (existsSync(path.join(root, "public"))) {
    cpSync(path.join(root, "public"), path.join(server, "public"), { recursive: true });
  }
  replaceLinks(path.join(server, ".next/node_modules"));
  for (const name of [ADDON, ...UNUSED]) {
    rmSync(path.join(server, "node_modules", name), { recursive: true, force: true });
  }
}
