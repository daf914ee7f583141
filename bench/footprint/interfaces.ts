import assert from "node:assert/strict";
import path from "node:path";
import { execa } from "execa";
import type { TestServer } from "@/lib/testing/server";

/** One operation, as each interface names it. Where it has an id, that is the last part of its route. */
export type Call = { tool: string; route: string; id?: string; body?: object };

const BIN = path.join(import.meta.dirname, "../../bin/reins.mjs");

export async function reins(
  args: string[],
  options: { env?: Record<string, string>; input?: string } = {},
): Promise<void> {
  await execa(process.execPath, [BIN, ...args], options);
}

function overRest({ api }: TestServer, { route, id, body }: Call): Promise<unknown> {
  return body ? api.post(route, body) : api.get(id ? `${route}/${id}` : route);
}

async function overMcp({ url, token }: TestServer, { tool, id, body }: Call): Promise<void> {
  const response = await fetch(`${url}/api/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: tool, arguments: { id, ...body } },
    }),
  });
  const answer = await response.json();
  assert(answer.result?.structuredContent, `${tool} failed over MCP.`);
}

function overCli({ url, token }: TestServer, { tool, id, body }: Call): Promise<void> {
  const args = [...tool.split("_"), ...(id ? [id] : []), ...(body ? ["--no-project", "--data", "-"] : [])];
  return reins(args, { env: { REINS_URL: url, REINS_TOKEN: token }, input: JSON.stringify(body ?? {}) });
}

export const interfaces = { REST: overRest, MCP: overMcp, CLI: overCli };
