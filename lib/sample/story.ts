import type { Actor } from "@/lib/access/actor";
import type { NewGoal } from "@/lib/goals/schema";
import type { Scene, Script, ScriptedReply } from "@/lib/models/script";
import type { NewRun } from "@/lib/runs/schema";
import { modelOf, type Part } from "./cast";
import { LIBRARY_TESTS } from "./library";

/**
 * One thing that the sample shows: a draft goal, a run or a few acts of its own, and what the agents say in it. Stories run in any order,
 * so each writes whole files, and only files that no other story touches, unless a conflict is its point.
 */
export type Story = { script: Script } & (
  | { goal: NewGoal }
  | { run: NewRun }
  | { perform(actor: Actor): Promise<void> }
);

type Call = NonNullable<ScriptedReply["tool_calls"]>[number];

export const SCRIPTED = "_These words come from the sample's script, not from a model._";

/** The heading with which a goal reaches its planner, its one agent and its reviewer. */
export function goalHeading(goal: NewGoal): string {
  return `# ${goal.title}\n`;
}

export function taskHeading(task: { title: string }): string {
  return `# Your task: ${task.title}\n`;
}

export function scene(part: Part, task: string, replies: ScriptedReply[], afterFeedback?: ScriptedReply[]): Scene {
  return { model: modelOf(part), task, replies, after_feedback: afterFeedback };
}

export function call(name: string, input: Call["input"]): Call {
  return { name, input };
}

export function reading(text: string, ...paths: string[]): ScriptedReply {
  return { text, tool_calls: paths.map((path) => call("read_file", { path })) };
}

export function writing(text: string, files: Record<string, string>): ScriptedReply {
  return { text, tool_calls: Object.entries(files).map(([path, content]) => call("write_file", { path, content })) };
}

export function summary(text: string): ScriptedReply {
  return { text: `${text}\n\n${SCRIPTED}` };
}

/** Runs the tests, and ends with a summary that says what really came of them. */
export function testedSummary(text: string): ScriptedReply[] {
  return [
    { text: "Now the tests.", tool_calls: [call("shell", { command: LIBRARY_TESTS })] },
    {
      ...summary(`${text}\n\nI ran \`${LIBRARY_TESTS}\`, and every test passed.`),
      if_failed: summary(`${text}\n\nI tried \`${LIBRARY_TESTS}\`, and it failed or was not allowed to run.`).text,
    },
  ];
}
