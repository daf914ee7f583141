import { type AgentName, agentIdFault } from "@/lib/agents/agent-names";
import { didYouMean } from "@/lib/base/issues";
import type { Remark } from "@/lib/base/read-document";
import type { Budget, Task } from "./tasks";

export type GraphContext = { agents: AgentName[]; budget: Budget; workerAgentId: string | undefined };

/** Suggestions cost time, and nobody reads more faults than this. */
const MOST_FAULTS = 20;

/** All that is wrong with a list of tasks, each fault naming its task. Linear in tasks and dependencies. */
export function graphFaults(tasks: Task[], context: GraphContext): Remark[] {
  const ids = new Set(tasks.map((task) => task.id));
  const seen = new Set<string>();
  const faults: Remark[] = [];
  for (const [index, task] of tasks.entries()) {
    const own = {
      id: seen.has(task.id) ? "has the same id as an earlier task." : null,
      ...taskFaults(task, ids, context),
    };
    seen.add(task.id);
    for (const [field, fault] of Object.entries(own)) {
      faults.push(...(fault ? [{ path: [index, field], message: `Task "${task.id}" ${fault}` }] : []));
    }
    if (faults.length >= MOST_FAULTS) {
      break;
    }
  }
  const cycle = faults.length === 0 ? findCycle(tasks) : null;
  if (cycle) {
    const message = `These tasks depend on each other in a cycle: ${cycle.join(" → ")}. Remove one of the dependencies.`;
    faults.push({ path: [tasks.findIndex((task) => task.id === cycle[0]), "depends_on"], message });
  }
  return faults;
}

function taskFaults(task: Task, ids: Set<string>, context: GraphContext): Record<string, string | null> {
  const missing = task.depends_on.find((id) => !ids.has(id));
  const agentId = task.agent_id ?? context.workerAgentId;
  const agentFault =
    agentId === undefined ? "Give agent_id, or set worker_agent_id." : agentIdFault(agentId, context.agents);
  return {
    depends_on:
      missing === undefined ? null : `depends on "${missing}", which is no task here.${didYouMean(missing, [...ids])}`,
    agent_id: agentFault && `names no agent. ${agentFault}`,
    budget: budgetFault(task, context.budget),
  };
}

export function budgetFault({ budget = {}, compound }: Pick<Task, "budget" | "compound">, goal: Budget): string | null {
  for (const key of ["max_cost_usd", "max_duration_ms"] as const) {
    const own = budget[key] ?? null;
    if (own !== null && compound) {
      return "is compound, so its parts spend the goal's budget and it can have none of its own.";
    }
    if (own !== null && own > (goal[key] ?? own)) {
      return `has a budget above the goal's: ${key} is ${own}, and the goal's is ${goal[key]}.`;
    }
  }
  return null;
}

/** A cycle as a path that ends where it began, or null. */
export function findCycle(tasks: Pick<Task, "id" | "depends_on">[]): string[] | null {
  const waiting = new Map(tasks.map((task) => [task.id, new Set(task.depends_on)]));
  const dependents = new Map<string, string[]>(tasks.map((task) => [task.id, []]));
  for (const [id, dependencies] of waiting) {
    for (const dependency of dependencies) {
      dependents.get(dependency)?.push(id);
    }
  }
  // Take away every task that could run. Each one left waits for another that is left, so following them must loop.
  const ready = tasks.filter((task) => task.depends_on.length === 0).map((task) => task.id);
  for (const id of ready) {
    waiting.delete(id);
    ready.push(
      ...(dependents.get(id) ?? []).filter((other) => waiting.get(other)?.delete(id) && waiting.get(other)?.size === 0),
    );
  }
  const path = new Set<string>();
  let [at] = waiting.keys();
  while (at !== undefined && !path.has(at)) {
    path.add(at);
    [at] = waiting.get(at) ?? [];
  }
  return at === undefined ? null : [...[...path].slice([...path].indexOf(at)), at];
}
