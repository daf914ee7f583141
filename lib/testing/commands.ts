import { mkdirSync, mkdtempSync } from "node:fs";
import path from "node:path";
import type { TestContext } from "vitest";
import { dataPath } from "@/lib/platform/config";
import type { Command, Confinement } from "@/lib/platform/process/command";
import { sandboxStatus } from "@/lib/platform/process/sandbox";

/** For `beforeEach`. Skips a test where no sandbox works, and says why. In CI the test runs, and fails. */
export async function needsSandbox({ skip }: TestContext): Promise<void> {
  const status = await sandboxStatus();
  if (!status.available && !process.env.CI) {
    skip(status.reason);
  }
}

/** An empty workspace and stand-in home, inside the data folder as real ones are. */
export function createConfinement(overrides: Partial<Confinement> = {}): Confinement {
  mkdirSync(dataPath(), { recursive: true });
  const folder = mkdtempSync(dataPath("slot-"));
  const workspace = path.join(folder, "files");
  mkdirSync(workspace);
  return { workspace, home: path.join(folder, "home"), readablePaths: [], allowedHosts: [], ...overrides };
}

export function commandFor(script: string, overrides: Partial<Command> = {}): Command {
  return { script, confinement: createConfinement(), unconfined: false, timeoutMs: 50_000, ...overrides };
}
