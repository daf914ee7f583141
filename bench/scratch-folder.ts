import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

export function confineToScratchFolder(): void {
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "reins-bench-")));
  process.env.TMPDIR = scratch;
  process.env.REINS_DATA_DIR = path.join(scratch, "data");
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  process.on("SIGINT", () => process.exit(1));
  process.on("SIGTERM", () => process.exit(1));
}
