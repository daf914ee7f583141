import { markedAsData } from "@/lib/tools/mcp/exchange";
import type { ToolWrite } from "@/prisma/generated/client";
import type { StepOf } from "../schema";

export type CallOutcome = Pick<StepOf<"tool">, "status" | "text" | "effect" | "write_id">;

const SUBJECT_CHARS = 200;

export function subjectOf(input: string): string {
  return input === "{}" ? "" : input.slice(0, SUBJECT_CHARS).toWellFormed();
}

/** What the agent is told of a write, and the transcript keeps. */
export function outcomeOf(write: ToolWrite): CallOutcome {
  const { id, status, failed } = write;
  const effect = status === "sent" ? "unknown" : status;
  return { status: failed ? "failed" : "succeeded", text: describe(write), effect, write_id: id };
}

export function notRepeated(write: ToolWrite): CallOutcome {
  const text = `This call was not sent, because an earlier attempt at this work made it. ${describe(write)}`;
  return { status: "succeeded", text, effect: "not_repeated", write_id: write.id };
}

function describe({ status, result, settledBy, notes }: ToolWrite): string {
  const added = notes ? `\nThey add: ${notes}` : "";
  switch (status) {
    case "answered":
      return markedAsData(result ?? "");
    case "happened":
      return `The server's answer was lost. A person checked, and the call took effect. Do not repeat it.${added}`;
    case "not_happened":
      return settledBy === null
        ? `The server turned this call away.\n${markedAsData(result ?? "")}`
        : `No answer came. A person checked, and the call took no effect. You may make it again.${added}`;
    default:
      return "No answer came, so it is unknown whether this call took effect. Do not repeat it. A person will check.";
  }
}
