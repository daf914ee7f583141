import { randomBytes } from "node:crypto";
import type { Message, ReplyPart } from "./messages";

/** Keeps the server's id where it is new, since some models read meaning into their own. */
export function withUniqueCallIds(parts: ReplyPart[], history: readonly Message[]): ReplyPart[] {
  const earlier = history.flatMap((message) => (message.role === "assistant" ? message.parts : []));
  const taken = new Set(["", ...earlier.flatMap((part) => (part.type === "tool_call" ? part.id : []))]);
  return parts.map((part) => {
    if (part.type !== "tool_call") {
      return part;
    }
    const id = taken.has(part.id) ? newCallId() : part.id;
    taken.add(id);
    return { ...part, id };
  });
}

/** Nine letters and digits, the one form that Mistral takes. */
function newCallId(): string {
  return randomBytes(5).toString("hex").slice(0, 9);
}
