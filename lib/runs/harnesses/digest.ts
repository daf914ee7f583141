import { clip, oneLine } from "@/lib/base/text";
import type { StepContent } from "../schema";
import { textOf } from "../write-step";

export const LINE_CHARS = 300;

/** What must reach an agent word for word, when it is not given a whole conversation. */
export function wordsOfPeople(step: StepContent): string[] {
  if (step.kind === "tool" && step.name === "ask_human") {
    return [`You asked: ${step.subject}\nThe answer: ${step.text}`];
  }
  return step.kind === "input" ? [step.text] : [];
}

export function digestLine(step: StepContent): string[] {
  if (step.kind === "tool") {
    return [`- ${step.name} ${oneLine(clip(step.subject, LINE_CHARS))}: ${step.status}`];
  }
  const said = step.kind === "reply" ? oneLine(clip(textOf(step.parts), LINE_CHARS)) : "";
  return said === "" ? [] : [`- You said: ${said}`];
}
