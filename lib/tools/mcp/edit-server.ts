import { isDeepStrictEqual } from "node:util";
import { found, ReinsError } from "@/lib/base/errors";
import { defaults } from "@/lib/base/limits";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { type Origin, recordChange } from "@/lib/platform/events/log";
import { seal } from "@/lib/platform/secrets";
import type { McpServer, McpTool } from "@/prisma/generated/client";
import { probe, recordListing, requireOffers } from "./refresh";
import { closeIdleConnections } from "./run-connections";
import { type Endpoint, endpoint, type ServerInput, type ToolChanges } from "./schema";
import { openSecrets, openServer, remembered, type Server } from "./server";
import { storeTools } from "./tool-list";

const fieldsOf = { stdio: ["command", "env", "plain_env"], http: ["url", "headers", "allow_private_host"] } as const;

export async function loadServer(reader: Reader, id: string): Promise<McpServer> {
  return found(await reader.mcpServer.findUnique({ where: { id } }), "MCP server", id);
}

export async function createServer(by: Origin, input: ServerInput, { sample = false } = {}): Promise<McpServer> {
  const { id, timeout_ms: timeoutMs = defaults.mcpCallMs } = input;
  const secrets = remembered(input.env ?? input.headers ?? {});
  const server = { id, endpoint: changed(blankEndpoint(input), input), secrets, timeoutMs };
  await refuseTakenId(db(), id);
  const offers = await requireOffers(server);
  return transact(async (tx) => {
    await refuseTakenId(tx, id);
    const row = await tx.mcpServer.create({ data: { id, sample, ...columnsOf(server) } });
    await storeTools(tx, id, offers);
    recordChange(tx, by, { kind: "mcp_server", id, action: "created" });
    return row;
  });
}

export async function updateServer(by: Origin, input: ServerInput): Promise<McpServer> {
  const row = await loadServer(db(), input.id);
  const { id, timeout_ms: timeoutMs = row.timeoutMs } = input;
  const before = fromJson(endpoint, row.endpoint);
  const after = changed(before, input);
  const given = input.env ?? input.headers;
  if (!given && before.secret_names.length > 0 && !isDeepStrictEqual(recipientOf(before), recipientOf(after))) {
    const [target, field] = fieldsOf[before.transport];
    throw new ReinsError(
      "invalid_input",
      `${field}: Stored secrets never go to a new ${target}. Give them again, or {} to remove them.`,
    );
  }
  const server = { id, endpoint: after, secrets: given ? remembered(given) : openSecrets(row.secrets), timeoutMs };
  const offers = await requireOffers(server);
  await closeIdleConnections(id);
  return transact(async (tx) => {
    await loadServer(tx, id);
    await storeTools(tx, id, offers);
    recordChange(tx, by, { kind: "mcp_server", id, action: "updated" });
    return tx.mcpServer.update({ where: { id }, data: columnsOf(server) });
  });
}

export async function refreshServer(by: Origin, id: string): Promise<McpServer> {
  await recordListing(id, await probe(openServer(await loadServer(db(), id))), by);
  return loadServer(db(), id);
}

/** Agents may still name its tools, since cutting a server off must never wait for their owners. */
export async function removeServer(by: Origin, id: string): Promise<McpServer> {
  const removed = await transact(async (tx) => {
    await loadServer(tx, id);
    recordChange(tx, by, { kind: "mcp_server", id, action: "removed" });
    return tx.mcpServer.delete({ where: { id } });
  });
  await closeIdleConnections(id);
  return removed;
}

export function updateTool(by: Origin, { id, policy, read_only, fingerprint }: ToolChanges): Promise<McpTool> {
  return transact(async (tx) => {
    const tool = found(await tx.mcpTool.findUnique({ where: { id } }), "MCP tool", id);
    if (fingerprint !== undefined && fingerprint !== tool.fingerprint) {
      throw new ReinsError("conflict", `The server has changed ${id} since you read it. Read it again.`);
    }
    recordChange(tx, by, { kind: "mcp_server", id: tool.serverId, action: "updated" });
    return tx.mcpTool.update({ where: { id }, data: { policy, readOnly: read_only, changed: false } });
  });
}

export async function refuseTakenId(reader: Reader, id: string): Promise<void> {
  if (await reader.mcpServer.findUnique({ where: { id }, select: { id: true } })) {
    throw new ReinsError("conflict", `id: There is already an MCP server "${id}". Edit it, or choose another id.`);
  }
}

function blankEndpoint({ command, url }: ServerInput): Endpoint {
  if (command) {
    return { transport: "stdio", command, plain_env: {}, secret_names: [] };
  }
  if (url) {
    return { transport: "http", url, allow_private_host: false, secret_names: [] };
  }
  throw new ReinsError("invalid_input", "Give command for a stdio server, or url for a streamable HTTP server.");
}

function changed(before: Endpoint, input: ServerInput): Endpoint {
  const stray = fieldsOf[before.transport === "stdio" ? "http" : "stdio"].find((field) => input[field] !== undefined);
  if (stray) {
    const [target] = fieldsOf[before.transport];
    throw new ReinsError("invalid_input", `${stray}: A server that has a ${target} does not take this. Leave it out.`);
  }
  const secrets = input.env ?? input.headers;
  const secret_names = secrets ? Object.keys(secrets) : before.secret_names;
  if (before.transport === "stdio") {
    const { command = before.command, plain_env = before.plain_env } = input;
    return { transport: "stdio", command, plain_env, secret_names };
  }
  const { url = before.url, allow_private_host = before.allow_private_host } = input;
  return { transport: "http", url, allow_private_host, secret_names };
}

function recipientOf(one: Endpoint): string | string[] {
  return one.transport === "stdio" ? one.command : one.url;
}

function columnsOf(server: Server): Omit<McpServer, "id" | "sample" | "createdAt"> {
  return {
    endpoint: JSON.stringify(server.endpoint),
    secrets: seal(JSON.stringify(server.secrets)),
    timeoutMs: server.timeoutMs,
    error: null,
    refreshedAt: new Date(),
  };
}
