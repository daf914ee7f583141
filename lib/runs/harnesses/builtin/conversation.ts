import type { Message, Usage } from "@/lib/models/messages";
import type { PastStep } from "../../history";
import { digestLine } from "../digest";

export type Conversation = {
  messages: Message[];
  /** This run's last call, if the conversation has only grown since. */
  previous: { usage: Usage; messageCount: number } | undefined;
};

/** Some chat templates refuse two user messages in a row. */
function addUserText(messages: Message[], text: string): void {
  const last = messages.at(-1);
  if (last?.role === "user") {
    messages[messages.length - 1] = { role: "user", text: `${last.text}\n\n${text}` };
  } else {
    messages.push({ role: "user", text });
  }
}

/** No provider would take an outside agent's calls as the model's own, so its steps become lines of text. */
function retold(history: PastStep[]): PastStep[] {
  let isOutside = false;
  return history.flatMap((step): PastStep[] => {
    const { content } = step;
    if (content.kind === "session" || content.kind === "reply") {
      isOutside = content.kind === "session" || content.turn !== undefined;
    }
    if (!isOutside || content.kind === "input" || content.kind === "compaction") {
      return [step];
    }
    return digestLine(content).map((text) => ({ ...step, content: { kind: "input", origin: "feedback", text } }));
  });
}

/** What the model sees. Steps only ever add to the end, which keeps the provider's cache warm. */
export function conversationOf(history: PastStep[]): Conversation {
  let messages: Message[] = [];
  let previous: Conversation["previous"];
  for (const { content, inherited } of retold(history)) {
    if (content.kind === "input") {
      addUserText(messages, content.text);
    } else if (content.kind === "reply") {
      previous = content.usage && !inherited ? { usage: content.usage, messageCount: messages.length } : undefined;
      messages.push({ role: "assistant", parts: content.parts });
    } else if (content.kind === "tool") {
      const { call_id: callId, name, text, status } = content;
      messages.push({ role: "tool", callId, name, text, failed: status !== "succeeded" });
    } else if (content.kind === "compaction") {
      messages = [{ role: "user", text: content.summary }, ...messages.slice(messages.length - content.kept)];
      previous = undefined;
    }
  }
  return { messages, previous };
}
