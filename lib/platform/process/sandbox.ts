import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { messageOf } from "@/lib/base/errors";
import { singleton } from "@/lib/base/singleton";
import { oneLine } from "@/lib/base/text";
import { findProgram } from "./environment";
import { runSandboxed } from "./supervise";

type Unavailable = { available: false; reason: string; remedy: string };

export type SandboxStatus = { available: true } | Unavailable;

const PROBE_MS = 10_000;

const REMEDIES = {
  system: "Run Reins on Linux: in a virtual machine on macOS, or in WSL 2 on Windows.",
  install:
    "Install it with `sudo apt install bubblewrap` (Debian, Ubuntu) or `sudo dnf install bubblewrap` (Fedora). " +
    "Reins needs no restart.",
  permit:
    "Let bubblewrap create user namespaces. On Ubuntu 24.04 and later, AppArmor restricts them: give bwrap a profile " +
    "with the `userns` rule, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. Start a Docker " +
    "container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined " +
    "--security-opt systempaths=unconfined`.",
};

/** Copies of bubblewrap that have run a command. A failure is not kept, so mending it needs no restart. */
const proven = singleton("proven-sandboxes", () => new Set<string>());

export async function sandboxStatus(): Promise<SandboxStatus> {
  const sandbox = await findSandbox();
  return sandbox.available ? { available: true } : sandbox;
}

export async function findSandbox(): Promise<{ available: true; bwrap: string } | Unavailable> {
  if (process.platform !== "linux") {
    return { available: false, reason: "The sandbox needs Linux.", remedy: REMEDIES.system };
  }
  const bwrap = await findProgram("bwrap", process.env.PATH ?? "");
  if (bwrap === undefined) {
    return {
      available: false,
      reason: "The sandbox needs bubblewrap, and bwrap is not on the PATH.",
      remedy: REMEDIES.install,
    };
  }
  try {
    if (!proven.has(bwrap)) {
      await probe(bwrap);
      proven.add(bwrap);
    }
    return { available: true, bwrap };
  } catch (error) {
    return { available: false, reason: oneLine(messageOf(error)).replace(/[^.]$/, "$&."), remedy: REMEDIES.permit };
  }
}

async function probe(bwrap: string): Promise<void> {
  await using folder = await mkdtempDisposable(`${tmpdir()}/reins-probe-`);
  const confinement = { workspace: folder.path, home: folder.path, readablePaths: [], allowedHosts: [] };
  const { output } = await runSandboxed({ script: "echo ready", confinement, timeoutMs: PROBE_MS }, bwrap);
  if (!output.endsWith("ready\n")) {
    throw new Error(`The sandbox could not run a command. ${output}`);
  }
}
