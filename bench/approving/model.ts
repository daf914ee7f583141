// A model that writes at a hosted model's pace, in a process of its own.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { chatCompletions } from "@/lib/testing/model-server/chat-completions";
import type { Frame, Output } from "@/lib/testing/model-server/wire";

const CHUNK_MS = 20;

let calls = 0;

function send(response: ServerResponse, frames: Frame[]): void {
  for (const { data } of frames) {
    response.write(`data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);
  }
}

/** Replies take from five to fifteen seconds, so that agents who start together do not end together. */
async function answer(response: ServerResponse): Promise<void> {
  calls += 1;
  const chunks = 250 + ((calls * 37) % 500);
  const usage = { input: 100, output: chunks, cached: 0 };
  const output: Output = { model: "slow", reasoning: "", text: "a word, ", calls: [], finish: undefined, usage };
  const frames = chatCompletions.content(output);
  response.writeHead(200, { "content-type": "text/event-stream" });
  send(response, frames);
  for (let sent = 0; sent < chunks && !response.destroyed; sent += 1) {
    await sleep(CHUNK_MS);
    send(response, frames.slice(-1));
  }
  send(response, chatCompletions.ending(output));
  response.end();
}

const server = createServer((request, response) => request.resume().once("end", () => answer(response)));
await once(server.listen(0, "127.0.0.1"), "listening");
process.send?.(`http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}/v1`);
process.on("disconnect", () => process.exit());
