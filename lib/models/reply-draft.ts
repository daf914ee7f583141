import type {
  LanguageModelV4FinishReason,
  LanguageModelV4StreamPart,
  LanguageModelV4Usage,
  SharedV4ProviderMetadata,
} from "@ai-sdk/provider";
import { z } from "zod";
import type { ModelReply, ModelRequest } from "./exchange";
import { type ReplyPart, replyPart, type Usage, usage } from "./messages";

type Finish = Extract<LanguageModelV4StreamPart, { type: "finish" }>;
type Block = { type: "text" | "reasoning"; text: string; metadata?: SharedV4ProviderMetadata | undefined };
type Call = { type: "tool_call"; id: string; name: string; input: string; metadata?: Block["metadata"] };

/** The SDK's names, then those of compatible servers that it passes on as "other". Any other ending is no reply. */
const finishes = new Map<string | undefined, ModelReply["finish"]>([
  ["stop", "complete"],
  ["tool-calls", "complete"],
  ["length", "length"],
  ["content-filter", "filtered"],
  ["eos", "complete"],
  ["eos_token", "complete"],
  ["end_turn", "complete"],
  ["stop_sequence", "complete"],
  ["max_tokens", "length"],
  ["model_length", "length"],
]);

const chatUsage = z.object({
  prompt_tokens: z.number().nullish(),
  completion_tokens: z.number().nullish(),
  total_tokens: z.number().nullish(),
});

/** Gathers one stream into a reply. */
export class ReplyDraft {
  /** Whether the model has begun to write. */
  started = false;
  private readonly parts: (Block | Call)[] = [];
  private readonly blocks = new Map<string, Block>();
  private text = "";
  private finish: Finish | undefined;

  constructor(private readonly request: ModelRequest) {}

  add(part: LanguageModelV4StreamPart): void {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        this.write("text", part);
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        this.write("reasoning", part);
        break;
      case "tool-input-start":
        this.started = true;
        break;
      case "tool-call": {
        // Some servers send no text at all for a call without arguments.
        const input = part.input.trim() === "" ? "{}" : part.input;
        const { toolCallId: id, toolName: name, providerMetadata: metadata } = part;
        this.parts.push({ type: "tool_call", id, name, input, metadata });
        break;
      }
      case "finish":
        this.finish = part;
        break;
      case "error":
        throw part.error;
    }
  }

  /** Throws unless the stream came to a proper end. */
  toReply(): ModelReply {
    if (!this.finish) {
      throw new Error("The stream ended without a finish reason.");
    }
    const lost = this.unparsedCall(this.finish);
    const finish = lost ? "complete" : toFinish(this.finish.finishReason);
    const kept = this.parts.filter((part) => part.type === "tool_call" || part.text !== "" || part.metadata);
    const parts = [...kept, ...(lost ? [lost] : [])].map(toStored);
    return { kind: "reply", parts, finish, usage: toUsage(this.finish.usage, this.request) };
  }

  private write(type: Block["type"], part: { id: string; delta?: string; providerMetadata?: Block["metadata"] }): void {
    this.started = true;
    const key = `${type}:${part.id}`;
    const block = this.blocks.get(key) ?? { type, text: "" };
    if (!this.blocks.has(key)) {
      this.blocks.set(key, block);
      this.parts.push(block);
    }
    block.text += part.delta ?? "";
    block.metadata = part.providerMetadata ?? block.metadata;
    if (type === "text" && part.delta) {
      this.text += part.delta;
      this.request.onText?.(this.text);
    }
  }

  /** Google parses calls itself, and hands back one that it could not parse as the reason for stopping. */
  private unparsedCall({ finishReason, providerMetadata }: Finish): Call | undefined {
    if (finishReason.raw !== "MALFORMED_FUNCTION_CALL") {
      return undefined;
    }
    const input = String(providerMetadata?.google?.finishMessage ?? "Malformed function call");
    const meant = input.match(/[\w-]+/g)?.find((word) => this.request.tools.some((tool) => tool.name === word));
    return { type: "tool_call", id: "", name: meant ?? "unknown", input };
  }
}

/** The SDKs' metadata can hold `undefined`, which the stored form cannot. */
function toStored(part: Block | Call): ReplyPart {
  return replyPart.parse(JSON.parse(JSON.stringify(part)));
}

function toFinish({ unified, raw }: LanguageModelV4FinishReason): ModelReply["finish"] {
  const finish = finishes.get(unified) ?? finishes.get(raw);
  if (!finish) {
    throw new Error(raw ? `The model stopped with "${raw}".` : "The stream ended without a finish reason.");
  }
  return finish;
}

/** No real call uses nothing, so zeros are a server's way of not saying. */
function toUsage(reported: LanguageModelV4Usage, { provider }: ModelRequest): Usage | null {
  const { data } = usage.safeParse({
    input_tokens: reported.inputTokens.total,
    output_tokens: provider.kind === "openai_compatible" ? chatOutput(reported) : reported.outputTokens.total,
    cache_read_tokens: reported.inputTokens.cacheRead ?? 0,
    cache_write_tokens: reported.inputTokens.cacheWrite ?? 0,
  });
  return data && data.input_tokens + data.output_tokens > 0 ? data : null;
}

/** The SDK reads a missing count as zero. And some servers count reasoning, which they bill, only in the total. */
function chatOutput({ raw }: LanguageModelV4Usage): number | undefined {
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = chatUsage.parse(raw ?? {});
  if (typeof input !== "number" || typeof output !== "number") {
    return undefined;
  }
  return Math.max(output, (total ?? 0) - input);
}
