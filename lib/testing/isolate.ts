import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, inject } from "vitest";

// Each test file runs in its own process, with its own data folder and scratch space.
const root = realpathSync(mkdtempSync(path.join(tmpdir(), "reins-test-")));
process.env.TMPDIR = root;
process.env.REINS_DATA_DIR = path.join(root, "data");
process.env.REINS_LOG_LEVEL ??= "silent";

const postgres = inject("postgres");
if (postgres) {
  const { createDatabase } = await import("./postgres");
  process.env.REINS_DATABASE_URL = await createDatabase(postgres.url, postgres.template);
  process.env.REINS_LEASE_SECONDS = "5";
}

fc.configureGlobal({ seed: 20_270_102 });

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
