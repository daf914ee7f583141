import { z } from "zod";
import type { Message } from "./messages";

/** In a reply's text or tool input, this stands for what the last tool call answered. */
export const LAST_RESULT = "{{result}}";

const scriptedReply = z.object({
  text: z.string().optional(),
  tool_calls: z.array(z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) })).optional(),
  /** Said in place of this reply if the last tool call failed, so that a script claims nothing that did not happen. */
  if_failed: z.string().optional(),
});

const scene = z.object({
  /** Absent means any. Agents that share a provider are told apart by their model. */
  model: z.string().optional(),
  /** Words in the conversation's first message. Absent means any. */
  task: z.string().optional(),
  replies: z.array(scriptedReply).min(1),
  /** Played from its start for each message that arrives once `replies` are used up. */
  after_feedback: z.array(scriptedReply).min(1).optional(),
});

export const script = z.array(scene);

export type Script = z.infer<typeof script>;
export type Scene = z.infer<typeof scene>;
export type ScriptedReply = z.infer<typeof scriptedReply>;

/** The next reply of the first scene that fits. A scene that has run out repeats its last. */
export function pickReply(scenes: Script, model: string, messages: readonly Message[]): ScriptedReply | undefined {
  const task = messages.find((message) => message.role === "user")?.text ?? "";
  const fitting = scenes.find((one) => (one.model ?? model) === model && task.includes(one.task ?? ""));
  const reply = fitting && nextIn(fitting, messages);
  const result = messages.findLast((message) => message.role === "tool");
  if (!reply || !result) {
    return reply;
  }
  return result.failed && reply.if_failed ? { text: reply.if_failed } : withResult(reply, result.text);
}

function nextIn({ replies, after_feedback }: Scene, messages: readonly Message[]): ScriptedReply | undefined {
  const turn = countReplies(messages);
  if (turn < replies.length || !after_feedback) {
    return replies[turn] ?? replies.at(-1);
  }
  const sinceFeedback = messages.slice(messages.findLastIndex((message) => message.role === "user"));
  return after_feedback[countReplies(sinceFeedback)] ?? after_feedback.at(-1);
}

function countReplies(messages: readonly Message[]): number {
  return messages.filter((message) => message.role === "assistant").length;
}

function withResult(reply: ScriptedReply, result: string): ScriptedReply {
  return JSON.parse(JSON.stringify(reply), (_key, value) =>
    typeof value === "string" ? value.replaceAll(LAST_RESULT, () => result) : value,
  );
}
