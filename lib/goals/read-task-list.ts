import { z } from "zod";
import { type Reading, type Remark, readDocument } from "@/lib/base/read-document";
import { type Task, tasks } from "./tasks";

/** A code fence or a line comment. No JSON value starts a line with either. */
const WRAPPING = /^[\ufeff \t]*(```|\/\/).*/gm;

const underKey = z
  .strictObject({ tasks }, "Give a list of tasks, or only tasks here. The reins command takes a whole goal with --data")
  .transform((given) => given.tasks);

/** A list of tasks as someone pasted or saved it, bare or under `tasks`, with each fault at its line. */
export function readTaskList(text: string, findFaults: (list: Task[]) => Remark[] = () => []): Reading<Task[]> {
  const bare = text.replace(WRAPPING, "");
  if (bare.trim() === "") {
    const message = 'Give a list of tasks, such as [{"id": "draft", "agent_id": "coder", "prompt": "Write it."}]';
    return { value: null, errors: [{ line: 1, message }], warnings: [] };
  }
  // In a YAML list, such a line can be part of a prompt.
  return readDocument(/^\s*[[{]/.test(bare) ? bare : text, ({ kind }) => {
    const [schema, above] = kind === "map" ? [underKey, ["tasks"]] : [tasks, []];
    const placed = ({ path, message }: Remark): Remark => ({ path: [...above, ...path], message });
    return { schema, inspect: (list) => ({ errors: findFaults(list).map(placed), warnings: [] }) };
  });
}
