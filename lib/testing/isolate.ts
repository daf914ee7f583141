// Runs before each test file, and gives it a data folder, keys, scratch space and database of its own.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import * as fc from "fast-check";
import { afterAll, inject, vi } from "vitest";

const environment = { ...process.env };
const root = realpathSync(mkdtempSync(path.join(tmpdir(), "reins-test-")));
process.env.TMPDIR = root;
process.env.REINS_DATA_DIR = path.join(root, "data");
process.env.REINS_LOG_LEVEL ??= "silent";
// Nothing is kept of the last file's folder, or of its clock.
for (const name of ["ids", "config", "key.master.key", "key.proof.key", "proof-key"]) {
  Reflect.deleteProperty(globalThis, Symbol.for(`reins.${name}`));
}
// Nor of its secrets, which would be masked here without this file having asked.
Reflect.get(globalThis, Symbol.for("reins.known-secrets"))?.splice(0);

const postgres = inject("postgres");
if (postgres) {
  const { createDatabase } = await import("./postgres");
  process.env.REINS_DATABASE_URL = await createDatabase(postgres.url, postgres.template);
  process.env.REINS_LEASE_SECONDS = "10";
}

fc.configureGlobal({ seed: 20_270_102 });

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env).filter((one) => !(one in environment))) {
    delete process.env[name];
  }
  Object.assign(process.env, environment);
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
});
