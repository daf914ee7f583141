import type { IncomingHttpHeaders } from "node:http";

export type SeenMessage = { role: "user" | "assistant" | "tool"; text: string };

export type SeenRequest = {
  model: string;
  system: string;
  messages: SeenMessage[];
  tools: string[];
  maxTokens: number;
  /** How many assistant messages the conversation holds. */
  turn: number;
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
};

export type Refusal = {
  status: number;
  message?: string;
  /** OpenAI's name for the error. */
  code?: string;
  retryAfterSeconds?: number;
  headers?: Record<string, string>;
  /** Goes out in place of the format's own error: a string as it is, anything else as JSON. */
  body?: unknown;
};

export type Answer = {
  /** Sent with `SIGNATURE`, where the format has a place for one. */
  reasoning?: string;
  text?: string;
  /** A string as `input` goes out as it is, so it can be malformed. */
  toolCalls?: { name: string; input: object | string; id?: string }[];
  finish?: "length" | "filtered";
  /** `input` includes `cached`. Left out, usage is estimated; null sends none, or zeros where the format needs it. */
  usage?: { input: number; output: number; cached?: number } | null;
  /** Ends the response cleanly, but before the events that finish the reply. */
  cutOff?: true;
  /** In place of those events: drops the connection, goes silent, or reports an error inside the stream. */
  interrupt?: "reset" | "stall" | Refusal;
};

export type Reply = Answer | Refusal;

/** An answer with its defaults filled in. */
export type Output = {
  model: string;
  reasoning: string;
  text: string;
  calls: { id: string; name: string; input: string }[];
  finish: Answer["finish"];
  usage: { input: number; output: number; cached: number } | null;
};

export type Frame = { event?: string; data: unknown };

/** One provider's format. */
export type Wire = {
  serves(path: string): boolean;
  /** Throws on a request that the real service would refuse. */
  read(body: unknown, path: string): Pick<SeenRequest, "model" | "system" | "messages" | "tools" | "maxTokens">;
  content(output: Output): Frame[];
  ending(output: Output): Frame[];
  errorBody(refusal: Refusal & { message: string }): unknown;
  errorFrame(refusal: Refusal & { message: string }): Frame;
};

export const SIGNATURE = "c2lnbmF0dXJl";

export const TOOL_NAME = /^[\w-]{1,64}$/;

/** Splits a text in two, so that a client has to join deltas. */
export function pieces(text: string): string[] {
  const characters = [...text];
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter((piece) => piece !== "");
}

export function typed(type: string, data: object = {}): Frame {
  return { event: type, data: { type, ...data } };
}

export function requireAnswers(callIds: string[], resultIds: string[]): void {
  if (new Set(callIds).size < callIds.length) {
    throw new Error("Tool call ids must be unique.");
  }
  if (callIds.toSorted().join() !== resultIds.toSorted().join()) {
    throw new Error("Each tool call needs exactly one result.");
  }
}
