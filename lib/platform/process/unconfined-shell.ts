import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Confinement } from "./command";
import { asProcessEnv, cleanEnvironment, SYSTEM_PATH } from "./environment";
import { channelOf, killIfAlive, SCRIPT_FD, type Shell, shellCommand } from "./shell";

/** Its input is a pipe that only the server holds, so the read ends when the server does, however that happens. */
const WATCHER = 'read -r _; kill -s KILL -- "-$1"';

/** Starts a shell as the leader of a process group, which ends with the shell or with the server. */
export async function startUnconfinedShell({ workspace, home }: Confinement, outputFd: number): Promise<Shell> {
  const environment = await cleanEnvironment(home, [{ path: "/", access: "write" }]);
  const [program, ...args] = await shellCommand(environment);
  const child = spawn(program, args, {
    cwd: workspace,
    env: asProcessEnv(environment),
    stdio: ["ignore", outputFd, outputFd, "pipe"],
    detached: true,
  });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const kill = (): void => killIfAlive(-Number(child.pid));

  const watcher = spawn("/bin/sh", ["-c", WATCHER, "reins-watcher", String(child.pid)], {
    env: asProcessEnv({ PATH: SYSTEM_PATH }),
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  await once(watcher, "spawn").catch((error: unknown) => {
    kill();
    throw error;
  });

  const ended = exited.then(() => {
    kill();
    watcher.kill("SIGKILL");
    return child.exitCode;
  });
  return { script: channelOf(child, SCRIPT_FD), ended, kill, notes: async () => [] };
}
