import { setTimeout } from "node:timers/promises";
import type { ModelRequest, ModelResult } from "./exchange";
import type { ReplyPart } from "./messages";
import { pickReply } from "./script";

const WORD_MS = 8;
const CHARS_PER_TOKEN = 4;

/** Answers from the provider's script, at a pace that looks like writing. */
export async function playScript(request: ModelRequest): Promise<ModelResult> {
  const { provider, model, system, messages, signal } = request;
  const reply = pickReply(provider.script, model, messages);
  if (!reply) {
    const message = `Provider "${provider.id}" is scripted and has no reply to this. Use an agent with a real model.`;
    return { kind: "failure", cause: "refused", message, retryAfterMs: null, mayBeBilled: false };
  }
  const { text = "", tool_calls: calls = [] } = reply;
  for (const word of text.matchAll(/\S+/g)) {
    await setTimeout(WORD_MS);
    signal.throwIfAborted();
    request.onText?.(text.slice(0, word.index + word[0].length));
  }
  const parts: ReplyPart[] = text === "" ? [] : [{ type: "text", text }];
  for (const { name, input } of calls) {
    parts.push({ type: "tool_call", id: "", name, input: JSON.stringify(input) });
  }
  const usage = {
    input_tokens: roughTokens([system, messages]),
    output_tokens: Math.min(roughTokens(reply), request.maxTokens),
    cache_read_tokens: 0,
    cache_write_tokens: 0,
  };
  return { kind: "reply", parts, finish: "complete", usage };
}

function roughTokens(content: unknown): number {
  return Math.ceil(JSON.stringify(content).length / CHARS_PER_TOKEN);
}
