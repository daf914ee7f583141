import { z } from "zod";
import { type Output, pieces, requireAnswers, type SeenMessage, SIGNATURE, TOOL_NAME, typed, type Wire } from "./wire";

const MOST_CACHE_MARKS = 4;

const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const textBlock = z.object({ type: z.literal("text"), text: z.string().regex(/\S/) });

const block = z.discriminatedUnion("type", [
  textBlock,
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.literal(SIGNATURE) }),
  z.object({
    type: z.literal("tool_use"),
    id: z.string().regex(/^[\w-]+$/),
    name: z.string().regex(TOOL_NAME),
    input: z.looseObject({}),
  }),
  z.object({ type: z.literal("tool_result"), tool_use_id: z.string(), content: z.string().min(1) }),
]);

const message = z.object({ role: z.enum(["user", "assistant"]), content: z.array(block).min(1) });

const request = z.object({
  model: z.string(),
  system: z.array(textBlock).default([]),
  messages: z.array(message).min(1),
  tools: z.array(z.object({ name: z.string(), input_schema: z.object({ type: z.literal("object") }) })).default([]),
  max_tokens: z.int().min(1),
  stream: z.literal(true),
});

function toSeen({ role, content }: z.infer<typeof message>): SeenMessage[] {
  if (role === "assistant") {
    return [{ role, text: content.map((part) => (part.type === "text" ? part.text : "")).join("") }];
  }
  return content.map((part) =>
    part.type === "tool_result" ? { role: "tool", text: part.content } : { role, text: textBlock.parse(part).text },
  );
}

function blocksOf({ reasoning, text, calls }: Output): { start: object; deltas: object[] }[] {
  const thinking = {
    start: { type: "thinking", thinking: "", signature: "" },
    deltas: [
      ...pieces(reasoning).map((piece) => ({ type: "thinking_delta", thinking: piece })),
      { type: "signature_delta", signature: SIGNATURE },
    ],
  };
  const writing = {
    start: { type: "text", text: "" },
    deltas: pieces(text).map((piece) => ({ type: "text_delta", text: piece })),
  };
  const uses = calls.map(({ id, name, input }) => ({
    start: { type: "tool_use", id, name, input: {} },
    deltas: pieces(input).map((piece) => ({ type: "input_json_delta", partial_json: piece })),
  }));
  return [...(reasoning ? [thinking] : []), ...(text ? [writing] : []), ...uses];
}

function stopReason({ finish, calls }: Output): string {
  if (finish) {
    return { length: "max_tokens", filtered: "refusal" }[finish];
  }
  return calls.length > 0 ? "tool_use" : "end_turn";
}

export const anthropicMessages: Wire = {
  serves: (path) => path.endsWith("/messages"),
  read(body) {
    const { model, system, messages, tools, max_tokens } = request.parse(body);
    if (JSON.stringify(body).split('"cache_control":').length - 1 > MOST_CACHE_MARKS) {
      throw new Error("Too many blocks have cache_control.");
    }
    const blocks = messages.flatMap(({ content }) => content);
    requireAnswers(
      blocks.flatMap((part) => (part.type === "tool_use" ? part.id : [])),
      blocks.flatMap((part) => (part.type === "tool_result" ? part.tool_use_id : [])),
    );
    return {
      model,
      system: system.map(({ text }) => text).join(""),
      messages: messages.flatMap(toSeen),
      tools: tools.map(({ name }) => name),
      maxTokens: max_tokens,
    };
  },
  content(output) {
    const { input = 0, cached = 0 } = output.usage ?? {};
    const usage = {
      input_tokens: input - cached,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: cached,
      output_tokens: 1,
    };
    const opened = { id: "msg_1", type: "message", role: "assistant", model: output.model, content: [], usage };
    return [
      typed("message_start", { message: { ...opened, stop_reason: null, stop_sequence: null } }),
      typed("ping"),
      ...blocksOf(output).flatMap(({ start, deltas }, index) => [
        typed("content_block_start", { index, content_block: start }),
        ...deltas.map((delta) => typed("content_block_delta", { index, delta })),
        typed("content_block_stop", { index }),
      ]),
    ];
  },
  ending: (output) => [
    typed("message_delta", {
      delta: { stop_reason: stopReason(output), stop_sequence: null },
      usage: { output_tokens: output.usage?.output ?? 0 },
    }),
    typed("message_stop"),
  ],
  errorBody: ({ status, message }) => ({ type: "error", error: { type: errorTypes[status] ?? "api_error", message } }),
  errorFrame: (refusal) => ({ event: "error", data: anthropicMessages.errorBody(refusal) }),
};
