import { execFile, spawn } from "node:child_process";
import { promisify } from "node:util";
import type { Confinement } from "./command";
import { endWithServer } from "./end-with-server";
import { asProcessEnv, cleanEnvironment, SYSTEM_PATH } from "./environment";
import { channelOf, killIfAlive, SCRIPT_FD, type Shell, type Stdio, shellCommand } from "./shell";

const LISTING_MS = 5000;

/** Starts a shell as the leader of a process group, which ends with the shell or with the server. */
export async function startUnconfinedShell({ workspace, home }: Confinement, stdio: Stdio): Promise<Shell> {
  const environment = await cleanEnvironment(home, [{ path: "/", access: "write" }]);
  const [program, ...args] = await shellCommand(environment);
  const child = spawn(program, args, {
    cwd: workspace,
    env: asProcessEnv(environment),
    stdio: [...stdio, "pipe"],
    detached: true,
  });
  const group = await endWithServer(child);
  const kill = (): void => {
    if (child.exitCode === null && child.signalCode === null) {
      killDescendants(Number(child.pid)).finally(group.kill);
    }
  };
  return { script: channelOf(child, SCRIPT_FD), stdin: child.stdin, ended: group.ended, kill, notes: async () => [] };
}

/** An agent starts its commands in groups of their own, so only their parents lead to them. */
async function killDescendants(root: number): Promise<void> {
  const options = { env: asProcessEnv({ PATH: SYSTEM_PATH }), timeout: LISTING_MS };
  const listing = await promisify(execFile)("ps", ["-A", "-o", "pid=", "-o", "ppid="], options).catch(() => null);
  for (const pid of familyIn(listing?.stdout ?? "", root)) {
    killIfAlive(pid);
    killIfAlive(-pid);
  }
}

/** `root` and all that descend from it, parents first. Each line of `listing` has a process and its parent. */
export function familyIn(listing: string, root: number): Set<number> {
  const children = Map.groupBy(listing.matchAll(/(\d+) +(\d+)/g), ([, , parent]) => Number(parent));
  const family = new Set([root]);
  for (const pid of family) {
    for (const [, child] of children.get(pid) ?? []) {
      family.add(Number(child));
    }
  }
  return family;
}
