import { mkdir, rm, writeFile } from "node:fs/promises";
import type { Actor } from "@/lib/access/actor";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { createServer, refuseTakenId, removeServer, updateTool } from "@/lib/tools/mcp/edit-server";

const BOARD = "sample-board";

export const READ_NOTICES = `${BOARD}__read_notices`;
export const POST_NOTICE = `${BOARD}__post_notice`;

/** A real MCP server over stdio, which needs nothing but Node. It keeps its notices in a file beside itself. */
const SOURCE = String.raw`import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const FILE = "notices.txt";

const tools = [
  {
    name: "read_notices",
    description: "Reads the sample's noticeboard, which is a text file in the data folder.",
    inputSchema: { type: "object", properties: {} },
    annotations: { readOnlyHint: true },
  },
  {
    name: "post_notice",
    description: "Adds a line to the sample's noticeboard.",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  },
];

function call({ name, arguments: input }) {
  if (name === "post_notice") {
    appendFileSync(FILE, input.text + "\n");
  }
  return { content: [{ type: "text", text: readFileSync(FILE, "utf8") }] };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "noticeboard", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": call,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method]?.(params) ?? {} }));
  }
}
`;

/** Reading is allowed, and posting is left to ask. */
export async function connectNoticeboard(actor: Actor): Promise<void> {
  await refuseTakenId(db(), BOARD);
  await mkdir(dataPath("mcp", BOARD), { recursive: true });
  await writeFile(dataPath("mcp", BOARD, "noticeboard.mjs"), SOURCE);
  await writeFile(dataPath("mcp", BOARD, "notices.txt"), "The library has list and ordinal.\n");
  await createServer(actor, { id: BOARD, command: [process.execPath, "noticeboard.mjs"] }, { sample: true });
  await updateTool(actor, { id: READ_NOTICES, policy: "allow", read_only: true });
}

export async function removeNoticeboard(actor: Actor): Promise<void> {
  const server = await db().mcpServer.findUnique({ where: { id: BOARD }, select: { sample: true } });
  if (server?.sample) {
    await transact((tx) => tx.toolWrite.deleteMany({ where: { tool: { in: [READ_NOTICES, POST_NOTICE] } } }));
    await removeServer(actor, BOARD);
  }
  // Somebody's own server may have this id, and then the folder is theirs.
  if (server?.sample !== false) {
    await rm(dataPath("mcp", BOARD), { recursive: true, force: true });
  }
}
