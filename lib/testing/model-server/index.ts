import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { serveOnLoopback } from "../loopback";
import { anthropicMessages } from "./anthropic-messages";
import { chatCompletions } from "./chat-completions";
import { gemini } from "./gemini";
import { openAiResponses } from "./openai-responses";
import type { Answer, Frame, Output, Refusal, Reply, SeenRequest, Wire } from "./wire";

export { type Reply, type SeenRequest, SIGNATURE } from "./wire";

export type ModelServer = {
  /** A `base_url` for any kind of provider. */
  url: string;
  /** The model calls so far, without those refused as invalid. */
  requests: SeenRequest[];
  close(): Promise<void>;
};

/** The one model that the server lists. It answers to any name. */
export const LISTED_MODEL = "test-model";

/** A key for which the server refuses to list models. */
export const UNLISTED_KEY = "a-key-that-may-not-list";

const wires = [chatCompletions, anthropicMessages, openAiResponses, gemini];

/** A scripted model on loopback. It speaks the format that the path asks for, and refuses an invalid conversation. */
export async function startModelServer(reply: (request: SeenRequest) => Reply | Promise<Reply>): Promise<ModelServer> {
  const requests: SeenRequest[] = [];

  async function serve(wire: Wire, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    let seen: SeenRequest;
    try {
      seen = await read(wire, incoming);
    } catch (error) {
      return refuse(wire, response, { status: 400, message: String(error) });
    }
    const serial = requests.push(seen);
    const scripted = await reply(seen);
    return "status" in scripted
      ? refuse(wire, response, scripted)
      : stream(wire, response, scripted, toOutput(scripted, seen, serial));
  }

  const { url, close } = await serveOnLoopback((incoming, response) => {
    const wire = wires.find((candidate) => candidate.serves(incoming.url ?? ""));
    if (wire) {
      serve(wire, incoming, response).catch((error) => refuse(wire, response, { status: 500, message: String(error) }));
    } else {
      listModels(incoming, response);
    }
  });
  return { url: `${url}/v1`, requests, close };
}

async function read(wire: Wire, incoming: IncomingMessage): Promise<SeenRequest> {
  const { url: path = "", headers } = incoming;
  const body = z.looseObject({}).parse(await json(incoming));
  const seen = wire.read(body, path);
  const turn = seen.messages.filter(({ role }) => role === "assistant").length;
  return { ...seen, turn, path, headers, body };
}

function toOutput(answer: Answer, seen: SeenRequest, serial: number): Output {
  const { reasoning = "", text = "", toolCalls = [], finish } = answer;
  const calls = toolCalls.map(({ id, name, input }, index) => ({
    id: id ?? `call_${serial}_${index}`,
    name,
    input: typeof input === "string" ? input : JSON.stringify(input),
  }));
  const tokens = (content: unknown): number => Math.ceil(JSON.stringify(content).length / 4);
  const estimate = {
    input: tokens([seen.system, seen.messages]),
    output: Math.min(tokens([text, calls]), seen.maxTokens),
  };
  const usage = answer.usage === null ? null : { cached: 0, ...(answer.usage ?? estimate) };
  return { model: seen.model, reasoning, text, calls, finish, usage };
}

function stream(wire: Wire, response: ServerResponse, { cutOff, interrupt }: Answer, output: Output): void {
  const content = encode(wire.content(output));
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (interrupt === "stall") {
    response.write(content);
  } else if (interrupt === "reset") {
    response.write(content, () => response.destroy());
  } else if (interrupt) {
    response.end(content + encode([wire.errorFrame(withMessage(interrupt))]));
  } else {
    response.end(cutOff ? content : content + encode(wire.ending(output)));
  }
}

function encode(frames: Frame[]): string {
  return frames
    .map(({ event, data }) => {
      const name = event ? `event: ${event}\n` : "";
      return `${name}data: ${serialize(data)}\n\n`;
    })
    .join("");
}

function serialize(content: unknown): string {
  return typeof content === "string" ? content : JSON.stringify(content);
}

function withMessage(refusal: Refusal): Refusal & { message: string } {
  return { ...refusal, message: refusal.message ?? STATUS_CODES[refusal.status] ?? "Overloaded" };
}

function refuse(wire: Wire, response: ServerResponse, refusal: Refusal): void {
  // Google states the delay in the body alone.
  if (refusal.retryAfterSeconds !== undefined && wire !== gemini) {
    response.setHeader("retry-after", refusal.retryAfterSeconds);
  }
  send(response, refusal.status, refusal.body ?? wire.errorBody(withMessage(refusal)), refusal.headers);
}

function listModels({ method, url = "", headers }: IncomingMessage, response: ServerResponse): void {
  if (method !== "GET" || !/^\/v1\/models(\?|$)/.test(url)) {
    send(response, 404, { error: { message: `There is nothing at ${url}.` } });
  } else if (JSON.stringify(headers).includes(UNLISTED_KEY)) {
    send(response, 401, { error: { message: "The key is not valid." } });
  } else if ("x-goog-api-key" in headers) {
    const models = [
      { name: `models/${LISTED_MODEL}`, supportedGenerationMethods: ["generateContent", "countTokens"] },
      { name: "models/test-embedding", supportedGenerationMethods: ["embedContent"] },
    ];
    send(response, 200, { models });
  } else {
    send(response, 200, { object: "list", data: [{ id: LISTED_MODEL, object: "model" }] });
  }
}

function send(response: ServerResponse, status: number, body: unknown, headers: Refusal["headers"] = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(serialize(body));
}
