import { z } from "zod";

/** What a provider wants back with a part on later calls, such as a thinking signature, under the provider's name. */
const metadata = z.record(z.string(), z.record(z.string(), z.json())).optional();

/** `input` is the text that the model sent, which may not be JSON. */
export const toolCall = z.object({ id: z.string(), name: z.string(), input: z.string() });

export const replyPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string(), metadata }),
  z.object({ type: z.literal("reasoning"), text: z.string(), metadata }),
  toolCall.extend({ type: z.literal("tool_call"), metadata }),
]);

const tokens = z.int().min(0);

/** `input_tokens` is the whole input: the two cache counts are shares of it. */
export const usage = z.object({
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_tokens: tokens,
  cache_write_tokens: tokens,
});

export type ToolCall = z.infer<typeof toolCall>;
export type ReplyPart = z.infer<typeof replyPart>;
export type Usage = z.infer<typeof usage>;

/** A conversation as Reins stores it, in a form that no provider and no SDK version decides. */
export type Message =
  | { role: "user"; text: string }
  | { role: "assistant"; parts: ReplyPart[] }
  | { role: "tool"; callId: string; name: string; text: string; failed: boolean };
