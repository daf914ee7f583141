import { type Reading, type Remark, readDocument } from "@/lib/base/read-document";
import { type Task, tasks } from "./tasks";

/** A code fence or a line comment. No JSON value starts a line with either. */
const WRAPPING = /^[ \t]*(```|\/\/).*/gm;

/** A list of tasks as someone pasted or saved it, with each fault at its line. */
export function readTaskList(text: string, findFaults: (list: Task[]) => Remark[] = () => []): Reading<Task[]> {
  const bare = text.replace(WRAPPING, "");
  if (bare.trim() === "") {
    const message = 'Give a list of tasks, such as [{"id": "draft", "agent_id": "coder", "prompt": "Write it."}]';
    return { value: null, errors: [{ line: 1, message }], warnings: [] };
  }
  // In a YAML list, such a line can be part of a prompt.
  return readDocument(bare.trimStart().startsWith("[") ? bare : text, {
    schema: tasks,
    inspect: (list) => ({ errors: findFaults(list), warnings: [] }),
  });
}
