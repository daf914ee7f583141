import { type Reading, readDocument } from "@/lib/base/read-document";
import { type GraphContext, graphFaults } from "@/lib/goals/task-graph";
import { type Task, tasks } from "@/lib/goals/tasks";

/** A code fence or a line comment. No JSON value starts a line with either. */
const WRAPPING = /^[ \t]*(```|\/\/).*/gm;

/** Pasted task JSON, judged by the server's own rules, with each fault at its line. */
export function readTasks(text: string, context: GraphContext): Reading<Task[]> {
  const bare = text.replace(WRAPPING, "");
  if (bare.trim() === "") {
    const message = 'Give a list of tasks, such as [{"id": "draft", "agent_id": "coder", "prompt": "Write it."}]';
    return { value: null, errors: [{ line: 1, message }], warnings: [] };
  }
  // In a YAML list, such a line can be part of a prompt.
  return readDocument(bare.trimStart().startsWith("[") ? bare : text, {
    schema: tasks,
    inspect: (list) => ({ errors: graphFaults(list, context), warnings: [] }),
  });
}
