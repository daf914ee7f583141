import type { TrajectoryStep } from "@/lib/goals/exploration/replay-schema";
import type { StepContent } from "@/lib/runs/schema";

export function callsIn(content: StepContent): string[] {
  return content.kind === "reply" ? content.parts.flatMap((part) => (part.type === "tool_call" ? part.name : [])) : [];
}

export function nameOfStep(content: StepContent): string {
  switch (content.kind) {
    case "input":
      return content.origin === "task" ? "The task" : "Feedback";
    case "reply":
      return callsIn(content).length > 0 ? "The agent calls a tool" : "The agent replies";
    case "tool":
      return `${content.name} ${content.subject}`;
    case "compaction":
      return "The conversation is shortened";
    case "failure":
      return "The run fails";
    case "session":
      return "The outside agent's session";
    case "plan":
      return "The agent's plan";
  }
}

export function hasFailed(content: StepContent): boolean {
  return content.kind === "failure" || (content.kind === "tool" && content.status !== "succeeded");
}

/** The files that a step found. The first step finds its own, since no step changes files before the task is read. */
export function commitBefore(steps: TrajectoryStep[], index: number): string | null {
  return steps[Math.max(index - 1, 0)]?.commit ?? null;
}

export function changesFiles(steps: TrajectoryStep[], index: number): boolean {
  return steps[index]?.commit !== commitBefore(steps, index);
}
