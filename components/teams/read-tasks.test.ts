import { expect, test } from "vitest";
import { readTasks } from "./read-tasks";

const read = (text) =>
  readTasks(text, { agents: [{ id: "coder", name: "The coder" }], budget: {}, workerAgentId: "coder" });

test("a code fence and line comments around pasted JSON are passed over", () => {
  const { value } = read('```json\n// The team\n[{"id": "a", "prompt": "See https://example.com"}]\n```');
  expect(value).toEqual([{ id: "a", prompt: "See https://example.com", depends_on: [] }]);
});

test("the same lines inside a YAML prompt are kept", () => {
  expect(read("- id: a\n  prompt: |\n    ```\n    // code\n    ```\n").value[0].prompt).toBe("```\n// code\n```\n");
});

test.each([
  ["", 1, "Give a list of tasks"],
  ['```\n[{"id": "a", "prompt": "Go",\n"agent_id": "The coder"}]\n```', 3, 'Use the agent\'s id, "coder"'],
  ['[{"id": "a", "prompt": "Go",\n"depends_on": ["a"]}]', 2, "a → a"],
])("a fault is named at its line (%#)", (text, line, words) => {
  expect(read(text).errors).toEqual([{ line, message: expect.stringContaining(words) }]);
});
