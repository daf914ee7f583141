import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";

/** An answer is parsed JSON, and a test reads from it whatever it expects to be there. */
type Answer = Promise<ReturnType<typeof JSON.parse>>;

export type Api = Record<"get" | "post" | "put" | "patch" | "delete", (route: string, body?: unknown) => Answer>;

export type TestProcess = {
  dataDir: string;
  pid: number;
  output(): string;
  /** Each resolves to the exit code, once the process has ended. */
  stop(): Promise<number | null>;
  kill(): Promise<number | null>;
};

export type TestServer = TestProcess & {
  url: string;
  /** The bootstrap token. It is the same at every start, so it outlasts a restart. */
  token: string;
  /** Null once someone has a password. */
  setupLink: string | null;
  api: Api;
};

export type ServerOptions = { dataDir?: string; env?: Record<string, string>; bin?: string };

const BIN = path.join(import.meta.dirname, "../../bin/reins.mjs");
const BOOTSTRAP_TOKEN = "bootstrap-token-for-tests-0123456789abcdef";
const START_MS = 60_000;
const PORTS_EACH = 40;
const FIRST_PORT = 12_000 + (process.pid % 500) * PORTS_EACH;

const children = new Set<ChildProcessWithoutNullStreams>();
const folders: string[] = [];
let portsTried = 0;

// A data folder outlives its server, so that a test can start another on it.
process.on("exit", () => {
  for (const child of children) {
    child.kill("SIGKILL");
  }
  for (const folder of folders) {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
});

export class ApiFailure extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(`${status} ${code}: ${message}`);
  }
}

export function apiClient(url: string, token: string): Api {
  const send = async (method: string, route: string, body: unknown): Answer => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
    const answer = JSON.parse((await response.text()) || "null");
    if (!response.ok) {
      throw new ApiFailure(response.status, answer?.code, `${answer?.message} (${method} ${route})`);
    }
    return answer;
  };
  return {
    get: (route) => send("GET", route, undefined),
    post: (route, body) => send("POST", route, body),
    put: (route, body) => send("PUT", route, body),
    patch: (route, body) => send("PATCH", route, body),
    delete: (route, body) => send("DELETE", route, body),
  };
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch {
    return false;
  }
  await once(server.close(), "close");
  return true;
}

/** Lies below the ports that the system hands out, in a block of this process's own, so it stays free until it is used. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < PORTS_EACH; tries += 1) {
    const port = FIRST_PORT + (portsTried++ % PORTS_EACH);
    if (await isFree(port)) {
      return port;
    }
  }
  throw new Error(`None of the ${PORTS_EACH} ports from ${FIRST_PORT} is free.`);
}

export function newDataFolder(): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "reins-data-")));
  folders.push(folder);
  return folder;
}

/** Goes by the process's own word, since another server may be answering on its port. */
async function untilRunning(child: ChildProcessWithoutNullStreams, output: () => string): Promise<void> {
  const deadline = Date.now() + START_MS;
  while (!output().includes("Reins is running")) {
    if (!children.has(child) || Date.now() > deadline) {
      child.kill("SIGKILL");
      throw new Error(`The server did not start (exit code ${child.exitCode}):\n${output()}`);
    }
    await sleep(10);
  }
}

async function startProcess(
  command: string,
  { dataDir = newDataFolder(), env, bin = BIN }: ServerOptions,
): Promise<TestProcess> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("REINS_"));
  const own = { REINS_DATA_DIR: dataDir, NODE_ENV: "production" } as const;
  const child = spawn(process.execPath, [bin, command], { env: { ...Object.fromEntries(inherited), ...own, ...env } });
  children.add(child);
  const ended = once(child, "close").then(() => children.delete(child));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
  }
  const end = async (signal: NodeJS.Signals): Promise<number | null> => {
    child.kill(signal);
    await ended;
    return child.exitCode;
  };
  await untilRunning(child, () => output);
  const pid = z.number().parse(child.pid);
  return { dataDir, pid, output: () => output, stop: () => end("SIGTERM"), kill: () => end("SIGKILL") };
}

/** Starts the built `reins start` on loopback, and waits until it is ready. Run `npm run build` first. */
export async function startServer({ env = {}, ...options }: ServerOptions = {}): Promise<TestServer> {
  const PORT = env.PORT ?? String(await freePort());
  const token = env.REINS_BOOTSTRAP_TOKEN ?? BOOTSTRAP_TOKEN;
  const started = await startProcess("start", { ...options, env: { PORT, REINS_BOOTSTRAP_TOKEN: token, ...env } });
  const url = `http://127.0.0.1:${PORT}`;
  const setupLink = /\S+\/setup\?token=\S+/.exec(started.output())?.[0] ?? null;
  return { ...started, url, token, setupLink, api: apiClient(url, token) };
}

/** A worker with a data folder of its own, and the server's keys. */
export function startWorker(server: TestServer, env: Record<string, string>, dataDir?: string): Promise<TestProcess> {
  return startProcess("worker", { dataDir, env: { REINS_KEYS_DIR: path.join(server.dataDir, "keys"), ...env } });
}
