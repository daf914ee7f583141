import { z } from "zod";
import type { Message } from "./messages";

const scriptedReply = z.object({
  text: z.string().optional(),
  tool_calls: z.array(z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) })).optional(),
});

export const script = z.array(z.object({ when: z.string(), replies: z.array(scriptedReply).min(1) }));

export type Script = z.infer<typeof script>;
export type ScriptedReply = z.infer<typeof scriptedReply>;

/** A rule that matches the latest user message wins, then one that matches the system prompt or is empty. */
export function pickReply(rules: Script, system: string, messages: readonly Message[]): ScriptedReply | undefined {
  const asked = messages.findLast((message) => message.role === "user");
  const since = asked ? messages.slice(messages.lastIndexOf(asked)) : messages;
  const turn = since.filter((message) => message.role === "assistant").length;
  const rule =
    rules.find(({ when }) => when !== "" && mentions(asked?.text ?? "", when)) ??
    rules.find(({ when }) => mentions(system, when));
  return rule?.replies[turn] ?? rule?.replies.at(-1);
}

function mentions(text: string, words: string): boolean {
  return text.toLowerCase().includes(words.toLowerCase());
}
