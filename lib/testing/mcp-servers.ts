import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders, RequestListener, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { z } from "zod";
import { type Listening, serveOnLoopback } from "./loopback";

/** The MCP project's reference server, over stdio. */
export const EVERYTHING = [
  process.execPath,
  createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js"),
  "stdio",
];

async function listen(listener: RequestListener): Promise<Listening> {
  const { url, close } = await serveOnLoopback(listener);
  return { url: `${url}/mcp`, close };
}

/** The same server over streamable HTTP. Its own launcher would listen on every interface. */
export function serveEverything(): Promise<Listening> {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  return listen(async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      const id = randomUUID();
      const { server, cleanup } = createEverything();
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id, onsessionclosed: cleanup });
      sessions.set(id, transport);
      await server.connect(transport);
    }
    await transport.handleRequest(request, response);
  });
}

/** What the tracker does once it has taken a call: answer, lose the answer in one of three ways, or give this status. */
export type Conduct = "answer" | "hang" | "drop" | "drop_stream" | number;

export type Tracker = Listening & {
  tools: object[];
  /** Used up, one for each call. After that it answers. */
  conduct: Conduct[];
  answer: string;
  calls: { name: string; arguments: object }[];
  headers: IncomingHttpHeaders;
};

const rpc = z.object({ id: z.number().optional(), method: z.string(), params: z.any().optional() });

function misbehave(response: ServerResponse, conduct: Exclude<Conduct, "answer">): void {
  if (conduct === "drop") {
    response.destroy();
  } else if (conduct === "drop_stream") {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(": working\n\n", () => response.destroy());
  } else if (conduct !== "hang") {
    response.writeHead(conduct).end("No.");
  }
}

/** A scripted server with the tools `find` and `file`, which counts the calls that reach it. */
export async function startTracker(): Promise<Tracker> {
  const listening = await listen(async (request, response) => {
    const { id, method, params } = rpc.parse(await json(request));
    const reply = (result: object): void => {
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    };
    tracker.headers = request.headers;
    if (id === undefined) {
      response.writeHead(202).end();
    } else if (method === "initialize") {
      const serverInfo = { name: "tracker", version: "1" };
      reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
    } else if (method === "tools/list") {
      reply({ tools: tracker.tools });
    } else {
      tracker.calls.push(params);
      const conduct = tracker.conduct.shift() ?? "answer";
      if (conduct === "answer") {
        reply({ content: [{ type: "text", text: tracker.answer }] });
      } else {
        misbehave(response, conduct);
      }
    }
  });
  const inputSchema = { type: "object", properties: { title: { type: "string" } } };
  const tracker: Tracker = {
    ...listening,
    tools: [
      { name: "find", description: "Finds a ticket.", inputSchema, annotations: { readOnlyHint: true } },
      { name: "file", description: "Files a ticket.", inputSchema },
    ],
    conduct: [],
    answer: "Ticket 7",
    calls: [],
    headers: {},
  };
  return tracker;
}
