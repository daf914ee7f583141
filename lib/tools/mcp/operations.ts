import { operation } from "@/lib/access/operation";
import { found } from "@/lib/base/errors";
import { byId, optionalId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { McpServer, McpTool } from "@/prisma/generated/client";
import { createServer, loadServer, refreshServer, removeServer, updateServer, updateTool } from "./edit-server";
import {
  endpoint,
  jsonObject,
  newServer,
  type ServerView,
  serverChanges,
  serverView,
  type ToolView,
  toolChanges,
  toolView,
} from "./schema";

function showServer(row: McpServer): ServerView {
  return {
    id: row.id,
    endpoint: fromJson(endpoint, row.endpoint),
    timeout_ms: row.timeoutMs,
    error: row.error,
    sample: row.sample,
    refreshed_at: row.refreshedAt.toISOString(),
    created_at: row.createdAt.toISOString(),
  };
}

function showTool(row: McpTool): ToolView {
  return {
    id: row.id,
    server_id: row.serverId,
    name: row.name,
    description: row.description,
    input_schema: fromJson(jsonObject, row.inputSchema),
    fingerprint: row.fingerprint,
    policy: row.policy,
    read_only: row.readOnly,
    read_only_hint: row.readOnlyHint,
    changed: row.changed,
  };
}

/** Even reading is for admins, since a command line or an address can hold a key. */
export const mcpServerOperations = {
  list: operation("tools.manage", { method: "GET", path: "/mcp-servers", summary: "List MCP servers" })
    .input(pageQuery)
    .output(pageOf(serverView))
    .handler(async ({ input }) =>
      toPage(await db().mcpServer.findMany(pageWindow(input, "asc", {})), input, showServer),
    ),

  get: operation("tools.manage", { method: "GET", path: "/mcp-servers/{id}", summary: "Read an MCP server" })
    .input(byId)
    .output(serverView)
    .handler(async ({ input }) => showServer(await loadServer(db(), input.id))),

  create: operation("tools.manage", {
    method: "POST",
    path: "/mcp-servers",
    summary: "Connect an MCP server, and store its tools",
    successStatus: 201,
  })
    .input(newServer)
    .output(serverView)
    .handler(async ({ context, input }) => showServer(await createServer(context.actor, input))),

  update: operation("tools.manage", {
    method: "PATCH",
    path: "/mcp-servers/{id}",
    summary: "Change how an MCP server is reached",
  })
    .input(serverChanges)
    .output(serverView)
    .handler(async ({ context, input }) => showServer(await updateServer(context.actor, input))),

  refresh: operation("tools.manage", {
    method: "POST",
    path: "/mcp-servers/{id}/refresh",
    summary: "List an MCP server's tools again",
  })
    .input(byId)
    .output(serverView)
    .handler(async ({ context, input }) => showServer(await refreshServer(context.actor, input.id))),

  remove: operation("tools.manage", {
    method: "DELETE",
    path: "/mcp-servers/{id}",
    summary: "Remove an MCP server and its tools",
  })
    .input(byId)
    .output(serverView)
    .handler(async ({ context, input }) => showServer(await removeServer(context.actor, input.id))),
};

export const mcpToolOperations = {
  list: operation("read", { method: "GET", path: "/mcp-tools", summary: "List the MCP tools that can be granted" })
    .input(pageQuery.extend({ server_id: optionalId }))
    .output(pageOf(toolView))
    .handler(async ({ input }) =>
      toPage(await db().mcpTool.findMany(pageWindow(input, "asc", { serverId: input.server_id })), input, showTool),
    ),

  get: operation("read", { method: "GET", path: "/mcp-tools/{id}", summary: "Read an MCP tool" })
    .input(byId)
    .output(toolView)
    .handler(async ({ input }) =>
      showTool(found(await db().mcpTool.findUnique({ where: input }), "MCP tool", input.id)),
    ),

  update: operation("tools.manage", {
    method: "PATCH",
    path: "/mcp-tools/{id}",
    summary: "Set an MCP tool's policy, or mark it read-only",
  })
    .input(toolChanges)
    .output(toolView)
    .handler(async ({ context, input }) => showTool(await updateTool(context.actor, input))),
};
