import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readTaskList } from "./read-task-list";

test("any tasks read back from each way of saving them", async () => {
  const text = fc
    .string({ unit: fc.constantFrom(..."a1 \n#:-'\"\\é要", "//", "/*", "```") })
    .map((rest) => `Do ${rest}`);
  const list = fc.array(
    fc.record({ id: fc.stringMatching(/^[\w.]{1,5}$/), prompt: text, depends_on: fc.constant([]) }),
    { minLength: 1, maxLength: 3 },
  );
  await fc.assert(
    fc.property(list, (tasks) => {
      const [json, yaml] = [JSON.stringify(tasks, null, "\t"), stringify(tasks)];
      const saved = [
        json,
        yaml,
        `---\n${json}`,
        `\`\`\`json\n// Ours\n${json}\n\`\`\``,
        `{"tasks": ${json}}`,
        stringify({ tasks }),
      ];
      for (const file of saved.flatMap((one) => [one, `\ufeff${one.replaceAll("\n", "\r\n")}`])) {
        expect(readTaskList(file), file).toEqual({ value: tasks, errors: [], warnings: [] });
      }
    }),
    { numRuns: 40 },
  );
});

test("a fault in a list under `tasks` is placed at its line", () => {
  const findFaults = () => [{ path: [0, "prompt"], message: "No" }];
  expect(readTaskList("tasks:\n  - id: a\n    prompt: Go", findFaults).errors).toEqual([
    { line: 3, message: "tasks[0].prompt: No" },
  ]);
});
