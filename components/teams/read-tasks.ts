import { type Reading, readDocument } from "@/lib/base/read-document";
import { type GraphContext, graphFaults } from "@/lib/goals/task-graph";
import { type Task, tasks } from "@/lib/goals/tasks";

/** Pasted task JSON, judged by the server's own rules, with each fault at its line. */
export function readTasks(text: string, context: GraphContext): Reading<Task[]> {
  return readDocument(text, {
    schema: tasks,
    inspect: (list) => ({ errors: graphFaults(list, context), warnings: [] }),
  });
}
