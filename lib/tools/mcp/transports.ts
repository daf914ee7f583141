import { spawn } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { limits } from "@/lib/base/limits";
import { dataPath } from "@/lib/platform/config";
import { type Fetch, guardedFetch } from "@/lib/platform/http/guarded-fetch";
import { CapturedOutput } from "@/lib/platform/process/captured-output";
import { endWithServer } from "@/lib/platform/process/end-with-server";
import { asProcessEnv, SYSTEM_PATH } from "@/lib/platform/process/environment";
import type { Endpoint } from "./schema";
import type { Server } from "./server";

/** How long a server has to end by itself, or to acknowledge the end of its session. */
const FAREWELL_MS = 1000;
const SHOWN_STDERR_CHARS = 1000;

export type Link = { transport: Transport; end(): Promise<void> };

/** Hears that the link is broken, so that a call need not wait for its time-out. */
type OnLoss = (cause: Error) => void;

export async function openLink(server: Server, onLoss: OnLoss): Promise<Link> {
  const { endpoint } = server;
  return endpoint.transport === "stdio" ? startProcess(server, endpoint, onLoss) : dial(server, endpoint, onLoss);
}

/**
 * The SDK's stdio client adds variables of its own and ends only the first process. So Reins starts the process, and
 * speaks through the SDK's other stdio transport, which takes any pair of streams.
 */
async function startProcess(
  { id, secrets }: Server,
  { command: [program = "", ...args], plain_env }: Extract<Endpoint, { transport: "stdio" }>,
  onLoss: OnLoss,
): Promise<Link> {
  const cwd = dataPath("mcp", id);
  await mkdir(cwd, { recursive: true });
  const env = asProcessEnv({ PATH: process.env.PATH ?? SYSTEM_PATH, ...plain_env, ...secrets });
  const child = spawn(/* turbopackIgnore: true */ program, args, { cwd, env, detached: true });
  const stderr = new CapturedOutput();
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => stderr.append(chunk));
  // The process may end without reading. Its exit says why.
  child.stdin.on("error", () => {});
  child.on("close", (code, signal) =>
    onLoss(new Error(`its process ended with ${signal ?? `code ${code}`}. ${stderr.text(SHOWN_STDERR_CHARS)}`)),
  );
  const { ended, kill } = await endWithServer(child);
  const transport = new StdioServerTransport(child.stdout, child.stdin, { maxBufferSize: limits.mcpMessageBytes });
  transport.onclose = () => onLoss(new Error("it sent a message that is over the size limit"));
  return {
    transport,
    async end() {
      const timer = setTimeout(kill, FAREWELL_MS);
      child.stdin.end();
      await ended;
      clearTimeout(timer);
    },
  };
}

function dial(
  { secrets }: Server,
  { url, allow_private_host }: Extract<Endpoint, { transport: "http" }>,
  onLoss: OnLoss,
): Link {
  const send = guardedFetch({
    allowPrivateHost: allow_private_host,
    timeoutMs: limits.mcpCallMs,
    maxBytes: limits.mcpMessageBytes,
  });
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    fetch: withoutStandingStream(send),
    requestInit: { headers: secrets },
  });
  transport.onerror = onLoss;
  return {
    transport,
    async end() {
      // A server that does not hear this lets the session expire.
      const terminated = transport.terminateSession().catch(() => {});
      await Promise.race([terminated, sleep(FAREWELL_MS, undefined, { ref: false })]);
    },
  };
}

/** Reins lists tools before each call and needs no notifications. With no stream for them, any error is the call's. */
function withoutStandingStream(send: Fetch): Fetch {
  return async (url, init) => {
    const isStanding = init?.method === "GET" && !new Headers(init.headers).has("last-event-id");
    return isStanding ? new Response(null, { status: 405 }) : send(url, init);
  };
}
