import type { Reading } from "@/lib/base/read-document";
import { readTaskList } from "@/lib/goals/read-task-list";
import { type GraphContext, graphFaults } from "@/lib/goals/task-graph";
import type { Task } from "@/lib/goals/tasks";

/** Pasted task JSON, judged by the server's own rules, with each fault at its line. */
export function readTasks(text: string, context: GraphContext): Reading<Task[]> {
  return readTaskList(text, (list) => graphFaults(list, context));
}
