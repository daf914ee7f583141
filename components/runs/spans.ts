import type { StepView } from "@/lib/runs/schema";

export type Span = { step: StepView; startMs: number };

/** A run's model and tool calls, end to end. A wait for a person would dwarf them all, so waits take no room. */
export function spansOf(steps: StepView[]): { spans: Span[]; totalMs: number } {
  const spans: Span[] = [];
  let totalMs = 0;
  for (const step of steps.filter(({ content }) => content.kind === "reply" || content.kind === "tool")) {
    spans.push({ step, startMs: totalMs });
    totalMs += step.duration_ms;
  }
  return { spans, totalMs };
}
