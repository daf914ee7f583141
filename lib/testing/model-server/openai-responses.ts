import { z } from "zod";
import { chatCompletions } from "./chat-completions";
import {
  type Frame,
  type Output,
  pieces,
  requireAnswers,
  type SeenMessage,
  SIGNATURE,
  TOOL_NAME,
  typed,
  type Wire,
} from "./wire";

/** There is no `item_reference`: nothing is stored, so nothing can be referred to. */
const item = z.union([
  z.object({ role: z.enum(["system", "developer", "assistant"]), content: z.string() }),
  z.object({ role: z.literal("user"), content: z.array(z.object({ text: z.string() })).min(1) }),
  z.object({ type: z.literal("reasoning"), encrypted_content: z.literal(SIGNATURE) }),
  z.object({
    type: z.literal("function_call"),
    call_id: z.string().min(1).max(64),
    name: z.string().regex(TOOL_NAME),
    arguments: z.string(),
  }),
  z.object({ type: z.literal("function_call_output"), call_id: z.string(), output: z.string() }),
]);

type Item = z.infer<typeof item>;

const request = z.object({
  model: z.string(),
  input: z.array(item).min(1),
  tools: z.array(z.object({ name: z.string() })).default([]),
  max_output_tokens: z.int().min(16),
  stream: z.literal(true),
});

function toSeen(sent: Item): SeenMessage[] {
  if ("type" in sent) {
    return [
      sent.type === "function_call_output" ? { role: "tool", text: sent.output } : { role: "assistant", text: "" },
    ];
  }
  if (sent.role === "user") {
    return [{ role: "user", text: sent.content.map(({ text }) => text).join("") }];
  }
  return sent.role === "assistant" ? [{ role: "assistant", text: sent.content }] : [];
}

function systemTextOf(sent: Item): string {
  return "role" in sent && (sent.role === "system" || sent.role === "developer") ? sent.content : "";
}

/** One reply is several items. */
function joinReplies(seen: SeenMessage[]): SeenMessage[] {
  const messages: SeenMessage[] = [];
  for (const message of seen) {
    const last = messages.at(-1);
    if (last?.role === "assistant" && message.role === "assistant") {
      last.text += message.text;
    } else {
      messages.push(message);
    }
  }
  return messages;
}

type Streamed = { added: { id: string }; done: object; deltaType?: string; deltas: string[] };

function itemsOf({ reasoning, text, calls }: Output): Streamed[] {
  const thought = { id: "rs_1", type: "reasoning", summary: [] };
  const message = { id: "msg_1", type: "message", role: "assistant", status: "in_progress", content: [] };
  const thinking = { added: thought, done: { ...thought, encrypted_content: SIGNATURE }, deltas: [] };
  const writing = {
    added: message,
    done: { ...message, status: "completed", content: [{ type: "output_text", text, annotations: [] }] },
    deltaType: "response.output_text.delta",
    deltas: pieces(text),
  };
  const uses = calls.map(({ id, name, input }, index) => {
    const call = { id: `fc_${index}`, type: "function_call", call_id: id, name, arguments: "", status: "in_progress" };
    const done = { ...call, arguments: input, status: "completed" };
    return { added: call, done, deltaType: "response.function_call_arguments.delta", deltas: pieces(input) };
  });
  return [...(reasoning ? [thinking] : []), ...(text ? [writing] : []), ...uses];
}

function responseEvent(type: string, model: string, fields: object): Frame {
  return typed(type, { response: { id: "resp_1", object: "response", created_at: 1, model, ...fields } });
}

export const openAiResponses: Wire = {
  serves: (path) => path.endsWith("/responses"),
  read(body) {
    const { model, input, tools, max_output_tokens } = request.parse(body);
    requireAnswers(
      input.flatMap((sent) => ("arguments" in sent ? sent.call_id : [])),
      input.flatMap((sent) => ("output" in sent ? sent.call_id : [])),
    );
    return {
      model,
      system: input.map(systemTextOf).join(""),
      messages: joinReplies(input.flatMap(toSeen)),
      tools: tools.map(({ name }) => name),
      maxTokens: max_output_tokens,
    };
  },
  content: (output) => [
    responseEvent("response.created", output.model, { status: "in_progress", output: [] }),
    ...itemsOf(output).flatMap(({ added, done, deltaType = "", deltas }, output_index) => [
      typed("response.output_item.added", { output_index, item: added }),
      ...deltas.map((delta) => typed(deltaType, { output_index, item_id: added.id, delta })),
      typed("response.output_item.done", { output_index, item: done }),
    ]),
  ],
  ending(output) {
    const { model, finish, usage } = output;
    const status = finish ? "incomplete" : "completed";
    return [
      responseEvent(`response.${status}`, model, {
        status,
        output: itemsOf(output).map(({ done }) => done),
        incomplete_details: finish
          ? { reason: { length: "max_output_tokens", filtered: "content_filter" }[finish] }
          : null,
        usage: usage && {
          input_tokens: usage.input,
          input_tokens_details: { cached_tokens: usage.cached },
          output_tokens: usage.output,
          output_tokens_details: { reasoning_tokens: 0 },
          total_tokens: usage.input + usage.output,
        },
      }),
    ];
  },
  errorBody: chatCompletions.errorBody,
  errorFrame({ status, message, code }) {
    const codes: Record<number, string> = { 429: "rate_limit_exceeded", 503: "server_is_overloaded" };
    return typed("error", { sequence_number: 1, code: code ?? codes[status] ?? "server_error", message, param: null });
  },
};
