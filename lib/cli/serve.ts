import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type next from "next";
import type loadConfig from "next/dist/server/config";
import { messageOf } from "@/lib/base/errors";
import { type Config, config } from "@/lib/platform/config";
import { launch, type Purpose } from "./launch";
import { onStop } from "./stop";

const DRAIN_MS = 3000;

/** Longer than a proxy keeps an idle connection, so that it never reuses one that is closing. */
const KEEP_ALIVE_MS = 75_000;

const listenRemedies: Record<string, string> = {
  EADDRINUSE: "is in use. Stop what is using it, or set PORT.",
  EACCES: "is not open to this user. Set PORT to 1024 or above.",
};

async function listen({ host, port }: Config): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }).listen(port, host);
  try {
    await once(server, "listening");
    return server;
  } catch (cause) {
    const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
    const remedy = listenRemedies[code] ?? `cannot be opened (${messageOf(cause)}). Check REINS_HOST.`;
    throw new Error(`Port ${port} on ${host} ${remedy}`, { cause });
  }
}

/** Does what the standalone build's own server.js does, but leaves the socket, the signals and the output to us. */
async function loadApp(folder: string, { port, localUrl }: Config): Promise<RequestListener> {
  const built = JSON.parse(readFileSync(path.join(folder, ".next/required-server-files.json"), "utf8"));
  Object.assign(process.env, {
    NODE_ENV: "production",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(built.config),
    // After a server action, Next fetches the next page from itself at this address.
    __NEXT_PRIVATE_ORIGIN: localUrl,
  });
  process.chdir(folder);
  const requireBuilt = createRequire(path.join(folder, "server.js"));
  const createApp: typeof next = requireBuilt("next");
  // Next prints how long its config took to load, unless it has been loaded quietly before.
  const readConfig: typeof loadConfig = requireBuilt("next/dist/server/config").default;
  await readConfig("phase-production-server", folder);
  const app = createApp({ dir: folder, hostname: new URL(localUrl).hostname, port });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next answers a path with a broken escape as if the fault were its own. */
function refuseBrokenPath(request: IncomingMessage, response: ServerResponse): boolean {
  try {
    decodeURIComponent(request.url?.split("?")[0] ?? "");
    return false;
  } catch {
    const message = 'The path has a broken percent escape. Write a plain "%" as "%25".';
    response.writeHead(400, { "content-type": "application/json" });
    response.end(JSON.stringify({ code: "invalid_input", message }));
    return true;
  }
}

/** Lets answers under way finish. An event stream never would, so it is cut, and its client reconnects. */
async function drain(server: Server, open: Set<ServerResponse>): Promise<void> {
  server.close();
  const answers = [...open].filter((response) => String(response.getHeader("content-type")) !== "text/event-stream");
  await Promise.race([Promise.allSettled(answers.map((response) => once(response, "close"))), sleep(DRAIN_MS)]);
  server.closeAllConnections();
}

/** A worker and a chore are the same app, with nobody listening. */
export async function launchFor(folder: string, purpose: Purpose): Promise<void> {
  launch.purpose = purpose;
  await loadApp(folder, config());
}

/** Serves the built app in this process. Next then runs instrumentation.ts, which starts the rest. */
export async function serve(folder: string): Promise<void> {
  // Read before the working folder changes, since REINS_DATA_DIR may be relative.
  const settings = config();
  const server = await listen(settings);
  const open = new Set<ServerResponse>();
  onStop(() => drain(server, open));
  const app = loadApp(folder, settings);
  server.on("request", async (request, response) => {
    if (refuseBrokenPath(request, response)) {
      return;
    }
    open.add(response);
    response.once("close", () => open.delete(response));
    const handle = await app;
    handle(request, response);
  });
  await app;
}
