import type { ReplyPart } from "@/lib/models/messages";
import type { Completion } from "../../finish-run";
import type { PastStep } from "../../history";
import type { StepContent } from "../../schema";
import { textOf } from "../../write-step";

export type ToolCall = Extract<ReplyPart, { type: "tool_call" }>;

export type Move =
  | { kind: "call_tool"; call: ToolCall; truncated: boolean }
  | { kind: "ask_model" }
  | { kind: "complete"; completion: Completion }
  | { kind: "cut_short"; finish: "length" | "filtered" };

/** Names the next move within its run. A wait or a crash adds no step, so the move keeps its name through them. */
export function occasionOf(history: PastStep[]): string {
  return `step-${history.length}`;
}

/** What a run does next, read from its own steps alone. */
export function nextMove(steps: StepContent[], answerTool: string | undefined): Move {
  const replyAt = steps.findLastIndex((step) => step.kind === "reply");
  const reply = steps[replyAt];
  const since = steps.slice(replyAt + 1);
  if (reply?.kind !== "reply" || since.some((step) => step.kind === "input")) {
    return { kind: "ask_model" };
  }
  const calls = reply.parts.filter((part) => part.type === "tool_call");
  if (reply.finish === "filtered" || (reply.finish === "length" && calls.length === 0)) {
    return { kind: "cut_short", finish: reply.finish };
  }
  if (calls.length === 0) {
    return { kind: "complete", completion: { output: textOf(reply.parts), submission: null } };
  }
  const results = since.filter((step) => step.kind === "tool");
  const call = calls[results.length];
  if (call) {
    return { kind: "call_tool", call, truncated: reply.finish === "length" };
  }
  const answer = results.findLast((result) => result.name === answerTool && result.status === "succeeded");
  return answer
    ? { kind: "complete", completion: { output: answer.text, submission: answer.input } }
    : { kind: "ask_model" };
}
