import { expect, test } from "vitest";
import { addTask, faultsOf, removeTask, rewriteTask, setDependency, sketchOf, tasksOf } from "./sketch";

const TASKS = [
  { id: "a", prompt: "One", depends_on: [], budget: { max_cost_usd: 0, max_duration_ms: 90_500 } },
  { id: "b", title: "Second", prompt: "Two", depends_on: ["a"], compound: true, settings: { require_tests: true } },
];

const context = { agents: [{ id: "coder", name: "Coder" }], budget: {}, workerAgentId: "coder" };
const sketch = sketchOf(TASKS);
const rewrite = (key, change) => rewriteTask(sketch, key, { ...sketch.texts.get(key), ...change });

test("tasks come back from the editor as they went in, with what it has no field for", () => {
  expect(tasksOf(sketch)).toEqual(TASKS);
});

test("a dependency follows a task whose id is retyped, and goes with one that is deleted", () => {
  expect(tasksOf(rewrite("0", { id: "first" }))[1].depends_on).toEqual(["first"]);
  expect(tasksOf(removeTask(sketch, "0"))).toMatchObject([{ id: "b", depends_on: [] }]);
});

test("a new task takes an id that is free", () => {
  expect(tasksOf(addTask(rewrite("0", { id: "task-3" }), undefined))[2].id).toBe("task-4");
});

test.each([
  [rewrite("1", { id: "a" }), "1", "same id"],
  [rewrite("0", { prompt: " " }), "0", "prompt: Give it some text"],
  [rewrite("0", { budget: { cost: "", time: "5" } }), "0", "with its unit"],
  [setDependency(sketch, { source: "1", target: "0" }, true), "0", "a → b → a"],
])("a fault points at its task (%#)", (faulty, key, words) => {
  expect(faultsOf(faulty, context)).toEqual([{ key, message: expect.stringContaining(words) }]);
});
