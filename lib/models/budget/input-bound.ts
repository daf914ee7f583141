import type { ModelRequest } from "../exchange";
import type { Message, Usage } from "../messages";

/** Room for what a provider adds of its own: a preamble, instructions on using tools, and marks around each block. */
const PREAMBLE_TOKENS = 256;
const TOOL_PREAMBLE_TOKENS = 1024;
const BLOCK_TOKENS = 32;

/**
 * The most input tokens that a request can be billed for. No tokenizer makes more than one token of a byte.
 *
 * `previous` is an earlier call with the same model, system prompt and tools, whose request was the first
 * `messageCount` of these messages. Then only what came after is counted in bytes.
 */
export function inputBound(
  { system, messages, tools }: Pick<ModelRequest, "system" | "messages" | "tools">,
  previous?: { usage: Usage; messageCount: number },
): number {
  if (previous && previous.messageCount <= messages.length) {
    // Its output comes back as input, with any reasoning that the reply does not show.
    const known = previous.usage.input_tokens + previous.usage.output_tokens;
    return known + sum(messages.slice(previous.messageCount).map(messageBound));
  }
  const preamble = PREAMBLE_TOKENS + (tools.length > 0 ? TOOL_PREAMBLE_TOKENS : 0);
  const declarations = tools.map(({ name, description, inputSchema }) => blockBound([name, description, inputSchema]));
  return preamble + blockBound(system) + sum(declarations) + sum(messages.map(messageBound));
}

function messageBound(message: Message): number {
  return message.role === "assistant" ? BLOCK_TOKENS + sum(message.parts.map(blockBound)) : blockBound(message);
}

function blockBound(content: unknown): number {
  return BLOCK_TOKENS + Buffer.byteLength(JSON.stringify(content));
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
