import type { LanguageModelV4Message, LanguageModelV4ToolResultPart } from "@ai-sdk/provider";
import { z } from "zod";
import { maskSecrets } from "@/lib/platform/masking";
import type { Message, ReplyPart, ToolCall } from "./messages";

type AssistantPart = Extract<LanguageModelV4Message, { role: "assistant" }>["content"][number];
type ToolResult = Extract<Message, { role: "tool" }>;

const CACHE_MARK = { anthropic: { cacheControl: { type: "ephemeral" } } };

const jsonObject = z.record(z.string(), z.unknown());

/**
 * Turns a stored conversation into one that every provider accepts: no empty message, every call with an object
 * for its input and a result after it. A message always turns out the same, so cached prefixes stay valid.
 */
export function toPrompt(system: string, messages: readonly Message[]): LanguageModelV4Message[] {
  const opening: LanguageModelV4Message[] =
    system.trim() === "" ? [] : [{ role: "system", content: outgoing(system), providerOptions: CACHE_MARK }];
  const turns = messages.flatMap((message, index): LanguageModelV4Message[] => {
    switch (message.role) {
      case "user":
        return [{ role: "user", content: [{ type: "text", text: outgoing(message.text) }] }];
      case "assistant":
        return toExchange(message.parts, resultsAfter(messages, index));
      default:
        return [];
    }
  });
  return [...opening, ...markForCache(turns)];
}

/**
 * The mark on the last message writes the cache. The one where the previous call ended reads it, however many
 * blocks have come since: Anthropic itself looks back only twenty.
 */
function markForCache(turns: LanguageModelV4Message[]): LanguageModelV4Message[] {
  const marked = [turns.findLastIndex((turn) => turn.role === "assistant") - 1, turns.length - 1];
  return turns.map((turn, index) => (marked.includes(index) ? { ...turn, providerOptions: CACHE_MARK } : turn));
}

function resultsAfter(messages: readonly Message[], index: number): Map<string, ToolResult> {
  const results = new Map<string, ToolResult>();
  for (let at = index + 1; ; at += 1) {
    const message = messages[at];
    if (message?.role !== "tool") {
      return results;
    }
    results.set(message.callId, message);
  }
}

function toExchange(parts: ReplyPart[], results: Map<string, ToolResult>): LanguageModelV4Message[] {
  const content = parts.filter((part) => part.type !== "text" || part.text.trim() !== "").map(toAssistantPart);
  if (!content.some((part) => part.type !== "reasoning")) {
    content.push({ type: "text", text: outgoing("") });
  }
  const answers = parts.filter((part) => part.type === "tool_call").map((call) => toResult(call, results.get(call.id)));
  const reply: LanguageModelV4Message = { role: "assistant", content };
  return answers.length === 0 ? [reply] : [reply, { role: "tool", content: answers }];
}

function toAssistantPart(part: ReplyPart): AssistantPart {
  const providerOptions = part.metadata;
  switch (part.type) {
    case "text":
      return { type: "text", text: outgoing(part.text), providerOptions };
    case "reasoning":
      // A signature covers this text, so it goes back untouched.
      return { type: "reasoning", text: part.text, providerOptions };
    case "tool_call":
      return { type: "tool-call", ...identify(part), input: toInput(part.input), providerOptions };
  }
}

function toResult(call: ToolCall, result: ToolResult | undefined): LanguageModelV4ToolResultPart {
  const { text, failed } = result ?? { text: "This call was not run.", failed: true };
  return {
    type: "tool-result",
    ...identify(call),
    output: { type: failed ? "error-text" : "text", value: outgoing(text) },
  };
}

/** A model can invent a name that its own provider then refuses in the history. */
function identify(call: ToolCall): { toolCallId: string; toolName: string } {
  return { toolCallId: call.id, toolName: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_" };
}

function toInput(raw: string): Record<string, unknown> {
  const text = maskSecrets(raw);
  try {
    return jsonObject.parse(JSON.parse(text));
  } catch {
    return { malformed_input: text.toWellFormed() };
  }
}

function outgoing(text: string): string {
  return text.trim() === "" ? "(empty)" : maskSecrets(text).toWellFormed();
}
