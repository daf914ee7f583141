import { clip } from "@/lib/base/text";
import type { Message } from "@/lib/models/messages";
import type { StepContent, StepOf } from "../../schema";
import { digestLine, LINE_CHARS, wordsOfPeople } from "../digest";

const KEPT_SHARE = 1 / 4;
const DIGEST_SHARE = 1 / 8;

function sizeOf(messages: Message[]): number {
  return messages.reduce((sum, message) => sum + JSON.stringify(message).length, 0);
}

/** How many of the last messages fit in `room`. They start at a reply, so that no result loses its call. */
function keptCount(messages: Message[], room: number): number {
  let kept = 0;
  let size = 0;
  for (const [index, message] of messages.toReversed().entries()) {
    size += sizeOf([message]);
    if (size > room) {
      break;
    }
    kept = message.role === "assistant" ? index + 1 : kept;
  }
  return kept;
}

/**
 * Shortens a conversation that the model has refused as too long: the task, feedback and answers stay word for word, old
 * turns become one line each, and the latest turns stay whole. It calls no model, so it costs nothing and cannot
 * overflow in turn. Returns null when nothing would be gained.
 */
export function compact(steps: StepContent[], messages: Message[]): StepOf<"compaction"> | null {
  const size = sizeOf(messages);
  const kept = keptCount(messages, size * KEPT_SHARE);
  const summary = [
    ...steps.flatMap(wordsOfPeople),
    "The conversation grew too long and was shortened. Your changes to files are still there. What you did so far:",
    clip(steps.flatMap(digestLine).join("\n"), Math.max(LINE_CHARS, size * DIGEST_SHARE)),
    "Read again whatever you need, in smaller parts, and go on.",
  ].join("\n\n");
  const shortened = sizeOf([{ role: "user", text: summary }, ...messages.slice(messages.length - kept)]);
  return shortened < size ? { kind: "compaction", summary, kept } : null;
}
