import { createRequire } from "node:module";
import path from "node:path";

/**
 * Reins's own build of the driver. An import from this folder would find the peers' copy, which is never compiled.
 * @type {typeof import("better-sqlite3")}
 */
export const Database = createRequire(path.join(import.meta.dirname, "../package.json"))("better-sqlite3");
