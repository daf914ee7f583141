import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { vi } from "vitest";
import { scratchFolder } from "./repository";

/** Leaves git and a few commands on PATH, but no bubblewrap. `vi.unstubAllEnvs` undoes it. */
export function hideSandbox(): void {
  const folder = scratchFolder();
  for (const name of ["git", "sh", "bash", "cat", "rm", "cp", "chmod"]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), path.join(folder, name));
  }
  vi.stubEnv("PATH", folder);
}
