import { fieldName } from "@/lib/base/issues";
import { type GraphContext, graphFaults } from "@/lib/goals/task-graph";
import { type Task, tasks as taskList } from "@/lib/goals/tasks";
import type { Link } from "./arrange";
import { type BudgetText, readBudget, spellBudget, timeFault } from "./budget-text";

export type TaskText = Omit<Task, "depends_on" | "budget"> & { budget: BudgetText };

/**
 * A team while it is being drawn. Links name tasks by a key of their own, so a task keeps its dependencies while its
 * id is retyped. They are apart from the text, so typing never lays the graph out again.
 */
export type Sketch = { links: Link[]; texts: ReadonlyMap<string, TaskText> };

export type Fault = { key: string | undefined; message: string };

export function sketchOf(tasks: Task[]): Sketch {
  const keys = new Map(tasks.map((task, index) => [task.id, String(index)]));
  return {
    links: tasks.map((task, index) => ({
      id: String(index),
      depends_on: [...new Set(task.depends_on)].flatMap((id) => keys.get(id) ?? []),
    })),
    texts: new Map(
      tasks.map(({ depends_on, budget, ...text }, index) => [String(index), { ...text, budget: spellBudget(budget) }]),
    ),
  };
}

export function tasksOf({ links, texts }: Sketch): Task[] {
  return links.flatMap((link) => {
    const text = texts.get(link.id);
    if (!text) {
      return [];
    }
    const { id, title, agent_id, prompt, budget, ...rest } = text;
    const stated = Object.entries(readBudget(budget)).filter(([, ceiling]) => ceiling !== null);
    return {
      id: id.trim(),
      title: title?.trim() || undefined,
      agent_id: agent_id || undefined,
      prompt,
      depends_on: link.depends_on.map((key) => texts.get(key)?.id.trim() ?? ""),
      budget: stated.length > 0 ? Object.fromEntries(stated) : undefined,
      ...rest,
    };
  });
}

export function faultsOf(sketch: Sketch, context: GraphContext): Fault[] {
  const tasks = tasksOf(sketch);
  const keyAt = (index: PropertyKey | undefined): string | undefined => sketch.links[Number(index)]?.id;
  const times = [...sketch.texts].flatMap(([key, { id, budget }]) => {
    const fault = timeFault(budget);
    return fault ? { key, message: `Task "${id}", time limit: ${fault}.` } : [];
  });
  const fields = (taskList.safeParse(tasks).error?.issues ?? []).map(({ path: [index, ...field], message }) => ({
    key: keyAt(index),
    message: field.length > 0 ? `Task "${tasks[Number(index)]?.id}", ${fieldName(field)}: ${message}.` : `${message}.`,
  }));
  const graph = graphFaults(tasks, context).map(({ path: [index], message }) => ({ key: keyAt(index), message }));
  return [...times, ...fields, ...graph];
}

export function nameOf({ texts }: Sketch, key: string): string {
  const text = texts.get(key);
  return text?.title || text?.id || "Untitled";
}

export function nextKey({ links }: Sketch): string {
  return String(Number(links.at(-1)?.id ?? -1) + 1);
}

export function addTask(sketch: Sketch, agentId: string | undefined): Sketch {
  const key = nextKey(sketch);
  const taken = new Set([...sketch.texts.values()].map(({ id }) => id));
  let number = sketch.links.length + 1;
  while (taken.has(`task-${number}`)) {
    number += 1;
  }
  const text = { id: `task-${number}`, agent_id: agentId, prompt: "", budget: spellBudget() };
  return { links: [...sketch.links, { id: key, depends_on: [] }], texts: new Map(sketch.texts).set(key, text) };
}

export function rewriteTask(sketch: Sketch, key: string, text: TaskText): Sketch {
  return { ...sketch, texts: new Map(sketch.texts).set(key, text) };
}

export function removeTask(sketch: Sketch, key: string): Sketch {
  const links = sketch.links
    .filter(({ id }) => id !== key)
    .map(({ id, depends_on }) => ({ id, depends_on: depends_on.filter((other) => other !== key) }));
  return { links, texts: new Map([...sketch.texts].filter(([other]) => other !== key)) };
}

/** Makes `target` depend on `source`, or stop depending on it. */
export function setDependency(
  sketch: Sketch,
  { source, target }: Record<"source" | "target", string>,
  on: boolean,
): Sketch {
  const links = sketch.links.map((link) => {
    const others = link.depends_on.filter((key) => key !== source);
    return link.id === target ? { id: target, depends_on: on ? [...others, source] : others } : link;
  });
  return { ...sketch, links };
}
