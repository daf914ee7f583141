import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { Server, type Socket } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { singleton } from "@/lib/base/singleton";
import type { Confinement } from "./command";
import { asProcessEnv, cleanEnvironment } from "./environment";
import { type Gateway, PROXY_VARIABLES } from "./gateway";
import { OFFLINE_VARIABLES, watchForAttempts } from "./offline";
import { channelOf, killIfAlive, SCRIPT_FD, type Shell, type Stdio, shellCommand } from "./shell";
import { type Mount, type Visibility, visibilityFor } from "./visibility";

const INFO_FD = 4;
const START_MS = 30_000;

const ISOLATION = ["--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent", "--as-pid-1"];

/**
 * Listens on the sandbox's loopback, hands each listening socket to the server, and ends. The server then accepts
 * the sandbox's connections itself, so no relay stays inside for a command to kill. It is text because a bundle has
 * no sibling files.
 */
const HAND_OVER_PORTS = `
  const ports = process.argv[1].split(",");
  (function next() {
    const port = ports.shift();
    if (port === undefined) process.exit();
    const listener = require("node:net").createServer();
    listener.listen(Number(port), "127.0.0.1", () => process.send(port, listener));
    process.once("message", next);
  })();
`;

/**
 * Process 1 of the sandbox. When it ends, the kernel kills every other process there before bubblewrap hears of it.
 * It closes the channel to the server and any descriptor that the server inherited, and then says that it is ready.
 * Its last line keeps the command from becoming process 1, which ignores signals.
 */
const INIT = `
  [ -z "$3" ] || NODE_EXTRA_CA_CERTS= "$1" -e "$2" "$3" || exit
  shift 3
  unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE
  for file in /proc/self/fd/*; do
    fd=\${file##*/}
    [ "$fd" -le ${SCRIPT_FD} ] || eval "exec $fd<&-"
  done
  echo >&${SCRIPT_FD}
  "$@"
  exit $?
`;

/** With no host to reach there is no gateway, which spares starting Node inside. */
type Sandbox = { bwrap: string; confinement: Confinement; gateway: Gateway | null; stdio: Stdio };

/** Resolves only once the sandbox is whole and tied to the server's life, so no script runs in half of one. */
export async function startSandboxedShell({ bwrap, confinement, gateway, stdio }: Sandbox): Promise<Shell> {
  const readablePaths = [...confinement.readablePaths, ...nodeFiles()];
  const visibility = await visibilityFor({ ...confinement, readablePaths });
  const environment = await cleanEnvironment(confinement.home, visibility.mounts);
  const command = await shellCommand(environment);
  const args = [
    ...ISOLATION,
    ...viewArguments(visibility, confinement),
    ...["--info-fd", String(INFO_FD)],
    ...[command[0], "-c", INIT, "sandbox", process.execPath, HAND_OVER_PORTS, gateway?.ports.join(",") ?? ""],
    ...command,
  ];
  const child = spawn(bwrap, args, {
    env: asProcessEnv({ ...environment, ...(gateway ? PROXY_VARIABLES : OFFLINE_VARIABLES) }),
    stdio: [...stdio, "pipe", "pipe", gateway ? "ipc" : "ignore"],
    detached: true,
  });
  await once(child, "spawn");
  const ended = once(child, "exit").then(() => child.exitCode);
  const script = channelOf(child, SCRIPT_FD);
  if (gateway) {
    receivePorts(child, gateway);
  }

  try {
    const [info] = await Promise.all([json(channelOf(child, INFO_FD)), untilReady(child, script)]);
    const init = z.object({ "child-pid": z.int().positive() }).parse(info)["child-pid"];
    const kill = (): void => {
      if (child.exitCode === null && child.signalCode === null) {
        killIfAlive(init);
      }
    };
    const notes = gateway ? async () => [...gateway.refusals] : await watchForAttempts(init);
    return { script, stdin: child.stdin, ended, kill, notes };
  } catch (cause) {
    script.destroy();
    child.kill("SIGKILL");
    await ended;
    throw new Error("The sandbox did not start.", { cause });
  }
}

function untilReady(child: ChildProcess, script: Socket): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("It took too long.")), START_MS).unref();
    child.once("exit", () => reject(new Error("It ended early.")));
    script.once("data", () => resolve());
  });
}

/** The channel closes before the script is sent, so a command never gets to speak on it. */
function receivePorts(child: ChildProcess, gateway: Gateway): void {
  const awaited = new Set(gateway.ports);
  child.on("message", (port, listener) => {
    if (listener instanceof Server && awaited.delete(Number(port))) {
      gateway.serve(Number(port), listener);
      child.send("next", () => {});
    }
    if (awaited.size === 0) {
      child.disconnect();
    }
  });
}

/** Goes before a program of Reins's own, so that it sees only what `confinement` shows. */
export async function launcherFor(bwrap: string, confinement: Confinement): Promise<string[]> {
  return [bwrap, ...ISOLATION, ...viewArguments(await visibilityFor(confinement), confinement)];
}

function viewArguments({ mounts, links }: Visibility, { workspace, workspaceAlias }: Confinement): string[] {
  return [
    ...["--chdir", workspaceAlias ?? workspace],
    ...mounts.flatMap(mountArgument),
    ...(workspaceAlias ? ["--bind", workspace, workspaceAlias] : []),
    ...links.flatMap((link) => ["--symlink", link.target, link.path]),
    ...mounts.filter((mount) => mount.access === "hidden").flatMap((mount) => ["--remount-ro", mount.path]),
  ];
}

function mountArgument({ path, access }: Mount): string[] {
  if (access === "read" || access === "write") {
    return [access === "read" ? "--ro-bind" : "--bind", path, path];
  }
  if (path === "/proc" || path === "/dev") {
    return [path === "/proc" ? "--proc" : "--dev", path];
  }
  return ["--tmpfs", path];
}

/** Node itself and the libraries it loads, which nvm, conda and Homebrew keep in the home folder. */
function nodeFiles(): string[] {
  return singleton("node-files", () => {
    // Otherwise the report looks up a name for every open socket.
    Reflect.set(process.report, "excludeNetwork", true);
    const { sharedObjects } = z.object({ sharedObjects: z.array(z.string()) }).parse(process.report.getReport());
    return [process.execPath, ...sharedObjects.filter((file) => /^\/(?!usr\/|lib).*\.so[.\d]*$/.test(file))];
  });
}
