import assert from "node:assert/strict";
import path from "node:path";
import { execa } from "execa";
import { REST_PREFIX } from "@/lib/api/addresses";
import { kebab } from "@/lib/cli/field-options";
import type { TestServer } from "@/lib/testing/server";

/** One operation, as each interface names it: `tool` is its path in the router, and `route` a method and an address. */
export type Call = { tool: string; route: string; id?: string; query?: Record<string, string>; body?: object };

export type Send = (server: TestServer, call: Call) => Promise<unknown>;

const BIN = path.join(import.meta.dirname, "../../bin/reins.mjs");

export async function reins(
  args: string[],
  options: { env?: Record<string, string>; input?: string } = {},
): Promise<void> {
  await execa(process.execPath, [BIN, ...args], options);
}

export async function overRest({ url, token }: TestServer, { route, id = "", query, body }: Call): Promise<void> {
  const [method, address] = route.replace("{id}", id).split(" ");
  const response = await fetch(`${url}${REST_PREFIX}${address}?${new URLSearchParams(query)}`, {
    method,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.text();
  assert(response.ok, `${route} failed: ${answer}`);
}

async function askMcp({ url, token }: TestServer, method: string, params: object): ReturnType<Response["json"]> {
  const response = await fetch(`${url}/api/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  return (await response.json()).result;
}

async function overMcp(server: TestServer, { tool, id, query, body }: Call): Promise<void> {
  const result = await askMcp(server, "tools/call", { name: tool, arguments: { id, ...query, ...body } });
  assert(result?.structuredContent, `${tool} failed over MCP.`);
}

function overCli({ url, token }: TestServer, { tool, id, query = {}, body }: Call): Promise<void> {
  const args = [
    ...tool.split("_").map(kebab),
    ...(id ? [id] : []),
    ...Object.entries(query).flatMap(([name, value]) => [`--${kebab(name)}`, value]),
    // Otherwise the goal would be for the repository that the command is run in.
    ...(tool === "goals_create" ? ["--no-project"] : []),
    ...(body ? ["--data", "-"] : []),
  ];
  return reins(args, { env: { REINS_URL: url, REINS_TOKEN: token }, input: JSON.stringify(body ?? {}) });
}

/** An assistant is offered only some operations. */
export async function interfacesOf(server: TestServer, { tool }: Call): Promise<Record<string, Send>> {
  const { tools }: { tools: { name: string }[] } = await askMcp(server, "tools/list", {});
  return { REST: overRest, ...(tools.some(({ name }) => name === tool) && { MCP: overMcp }), CLI: overCli };
}
