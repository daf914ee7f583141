import { z } from "zod";
import { type Frame, type Output, pieces, requireAnswers, SIGNATURE, TOOL_NAME, type Wire } from "./wire";

const call = z.object({
  id: z.string().min(1),
  function: z.object({
    name: z.string().regex(TOOL_NAME),
    arguments: z.string().transform((text) => z.looseObject({}).parse(JSON.parse(text))),
  }),
});

const message = z
  .object({
    role: z.enum(["system", "user", "assistant", "tool"]),
    content: z.string().nullable(),
    tool_calls: z.array(call).min(1).optional(),
    tool_call_id: z.string().optional(),
  })
  .refine((sent) => sent.content || sent.tool_calls, "A message needs content or tool_calls");

const request = z.object({
  model: z.string(),
  messages: z.array(message).min(1),
  tools: z
    .array(z.object({ function: z.object({ name: z.string() }) }))
    .min(1)
    .optional(),
  max_tokens: z.int().min(1),
  stream: z.literal(true),
});

function chunk(model: string, fields: object): Frame {
  return { data: { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model, ...fields } };
}

function delta(model: string, change: object, finishReason: string | null = null): Frame {
  return chunk(model, { choices: [{ index: 0, delta: change, finish_reason: finishReason }] });
}

function finishReason({ finish, calls }: Output): string {
  if (finish) {
    return { length: "length", filtered: "content_filter" }[finish];
  }
  return calls.length > 0 ? "tool_calls" : "stop";
}

export const chatCompletions: Wire = {
  serves: (path) => path.endsWith("/chat/completions"),
  read(body) {
    const { model, messages, tools = [], max_tokens } = request.parse(body);
    requireAnswers(
      messages.flatMap((sent) => sent.tool_calls ?? []).map(({ id }) => id),
      messages.flatMap((sent) => sent.tool_call_id ?? []),
    );
    return {
      model,
      system: messages.find(({ role }) => role === "system")?.content ?? "",
      messages: messages.flatMap(({ role, content }) => (role === "system" ? [] : { role, text: content ?? "" })),
      tools: tools.map((tool) => tool.function.name),
      maxTokens: max_tokens,
    };
  },
  content({ model, reasoning, text, calls }) {
    const signed = reasoning ? { extra_content: { google: { thought_signature: SIGNATURE } } } : {};
    const changes = [
      { role: "assistant", content: "" },
      ...pieces(reasoning).map((piece) => ({ reasoning_content: piece })),
      ...pieces(text).map((piece) => ({ content: piece })),
      ...calls.flatMap(({ id, name, input }, index) => [
        {
          tool_calls: [{ index, id: id || undefined, type: "function", function: { name, arguments: "" }, ...signed }],
        },
        ...pieces(input).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    return changes.map((change) => delta(model, change));
  },
  ending(output) {
    const { model, usage } = output;
    const counts = usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached },
    };
    const counted = counts ? [chunk(model, { choices: [], usage: counts })] : [];
    return [delta(model, {}, finishReason(output)), ...counted, { data: "[DONE]" }];
  },
  errorBody: ({ status, message, code = null }) => ({
    error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code },
  }),
  errorFrame: ({ status, message }) => ({ data: { error: { message, code: status } } }),
};
