import * as fc from "fast-check";
import { expect, it } from "vitest";
import { limits } from "@/lib/base/limits";
import { findCycle } from "./task-graph";
import { tasks } from "./tasks";

const graphs = fc
  .array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 8 })
  .map((lists) =>
    lists.map((list, index) => ({ id: `t${index}`, depends_on: list.map((other) => `t${other % lists.length}`) })),
  );

it("finds a real cycle in exactly the graphs that cannot be run", async () => {
  await fc.assert(
    fc.property(graphs, (graph) => {
      const done = new Set();
      for (const task of graph.flatMap(() => graph)) {
        if (task.depends_on.every((id) => done.has(id))) {
          done.add(task.id);
        }
      }
      const cycle = findCycle(graph) ?? [];
      expect(cycle.length > 0).toBe(done.size < graph.length);
      expect(cycle[0]).toBe(cycle.at(-1));
      for (const [index, id] of cycle.slice(1).entries()) {
        expect(graph.find((task) => task.id === cycle[index]).depends_on).toContain(id);
      }
    }),
    { numRuns: 500 },
  );
});

it("walks the longest chain that a goal can hold", () => {
  const chain = Array.from({ length: limits.tasksPerGoal }, (_, index) => ({
    id: `${index}`,
    depends_on: index ? [`${index - 1}`] : [],
  }));
  expect(findCycle(chain)).toBeNull();
});

it("refuses too many tasks by their count alone", () => {
  const { error } = tasks.safeParse(Array.from({ length: limits.tasksPerGoal + 1 }, () => ({})));
  expect(error.issues.map((issue) => issue.message)).toEqual(["Keep within the limit of 2000 tasks in a goal"]);
});

it("refuses too many dependencies by their count alone", () => {
  const { error } = tasks.safeParse(Array.from({ length: 101 }, () => ({ depends_on: Array(1000).fill("a") })));
  expect(error.issues.map((issue) => issue.message)).toEqual([expect.stringContaining("limit of 100000 dependencies")]);
});
