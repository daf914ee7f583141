import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { asProcessEnv, SYSTEM_PATH } from "./environment";
import { killIfAlive, type Shell } from "./shell";

/** Its input is a pipe that only the server holds, so the read ends when the server does, however that happens. */
const WATCHER = 'read -r _; kill -s KILL -- "-$1"';

/** Takes a child that was just spawned `detached`. Its process group ends when it does, or when the server does. */
export async function endWithServer(child: ChildProcess): Promise<Pick<Shell, "ended" | "kill">> {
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
  return { ended, kill };
}
