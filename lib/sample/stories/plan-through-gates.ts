import type { NewGoal } from "@/lib/goals/schema";
import type { Scene } from "@/lib/models/script";
import { agentId, SAMPLE } from "../cast";
import { testFile } from "../library";
import { call, goalHeading, reading, SCRIPTED, type Story, scene, summary, taskHeading, writing } from "../story";

const goal: NewGoal = {
  title: "Add file sizes and durations",
  objective:
    "Add `bytes`, which writes 1500 as 1.5 kB, and `duration`, which writes 3660 seconds as 1 hour and 1 minute. " +
    "Test both, and describe them in a page of docs.",
  project_id: SAMPLE,
  plan: true,
  settings: {
    max_plan_depth: 2,
    require_tests: true,
    task_review_policy: "agent_approval",
    workspace_review_policy: "hybrid",
    workspace_review_hybrid_timeout_minutes: 2,
  },
};

const agent_id = agentId("coder");
const sizes = { id: "sizes", title: "Write file sizes", prompt: "Add src/bytes.js, with tests.", agent_id };
const durations = { id: "durations", title: "Write durations", prompt: "Add src/duration.js.", compound: true };
const docs = { id: "docs", title: "Describe both functions", prompt: "Add docs/units.md.", agent_id };
const counts = { id: "counts", title: "Count things in words", prompt: "Add src/count.js, with tests.", agent_id };
const spans = { id: "spans", title: "Split seconds into units", prompt: "Add src/duration.js, with tests.", agent_id };

function bytesModule(step: number): string {
  return `const UNITS = ["B", "kB", "MB", "GB", "TB"];
const STEP = ${step};

/** bytes(1500) is "1.5 kB". */
export function bytes(size) {
  const power = UNITS.findLastIndex((_, index) => index === 0 || size >= STEP ** index);
  return \`\${Number((size / STEP ** power).toFixed(1))} \${UNITS[power]}\`;
}
`;
}

const COUNT = `/** count(2, "hour") is "2 hours". */
export function count(number, noun) {
  return \`\${number} \${noun}\${number === 1 ? "" : "s"}\`;
}
`;

const DURATION = `import { count } from "./count.js";
import { list } from "./list.js";

/** duration(3660) is "1 hour and 1 minute". */
export function duration(seconds) {
  const units = { hour: Math.floor(seconds / 3600), minute: Math.floor(seconds / 60) % 60, second: seconds % 60 };
  const parts = Object.entries(units).filter(([, number]) => number > 0);
  return list(parts.map(([unit, number]) => count(number, unit))) || count(0, "second");
}
`;

const DOCS = `# Sizes and durations

| Call | Answers |
|---|---|
| \`bytes(1500)\` | 1.5 kB |
| \`duration(3660)\` | 1 hour and 1 minute |

Sizes are decimal: a kB is 1,000 bytes.
`;

function planning(heading: string, text: string, tasks: object[]): Scene {
  return scene("planner", heading, [
    reading("I will see how this library is laid out.", "AGENTS.md", "src/list.js"),
    { text, tool_calls: [call("submit_plan", { tasks })] },
  ]);
}

function approving(heading: string, path: string, notes: string): Scene {
  return scene("reviewer", heading, [
    reading("I will read the change in place.", path),
    { tool_calls: [call("submit_review", { verdict: "approve", notes: `${notes}\n\n${SCRIPTED}` })] },
  ]);
}

export const planThroughGates: Story = {
  goal,
  script: [
    planning(goalHeading(goal), "The two functions can be written side by side. The docs wait for both.", [
      sizes,
      durations,
      { ...docs, depends_on: [sizes.id, durations.id] },
    ]),
    planning(taskHeading(durations), "A duration needs plurals first.", [
      counts,
      { ...spans, depends_on: [counts.id] },
    ]),
    scene(
      "coder",
      taskHeading(sizes),
      [
        writing("Here is the function, with its tests.", {
          "src/bytes.js": bytesModule(1024),
          "test/bytes.test.js": testFile("bytes", {
            "picks the largest unit that fits": { "bytes(0)": "0 B", "bytes(1500)": "1.5 kB", "bytes(2e6)": "2 MB" },
          }),
        }),
        summary("I added `bytes` and its tests. I did not run them."),
      ],
      [
        writing("A kB is 1,000 bytes, and I divided by 1,024.", { "src/bytes.js": bytesModule(1000) }),
        summary(
          "I added `bytes` and its tests. My first try divided by 1,024 and failed them. It now divides by 1,000.",
        ),
      ],
    ),
    scene("coder", taskHeading(counts), [
      writing("Here is the function, with its tests.", {
        "src/count.js": COUNT,
        "test/count.test.js": testFile("count", {
          "adds an s to all but one": { 'count(1, "hour")': "1 hour", 'count(0, "hour")': "0 hours" },
        }),
      }),
      summary("I added `count`, which puts a number before a noun and its plural, and its tests."),
    ]),
    scene("coder", taskHeading(spans), [
      reading("I will build on what the last task left.", "src/count.js"),
      writing("With `count` and `list`, little is left to write.", {
        "src/duration.js": DURATION,
        "test/duration.test.js": testFile("duration", {
          "leaves out empty units": { "duration(3660)": "1 hour and 1 minute", "duration(0)": "0 seconds" },
        }),
      }),
      summary("I added `duration`, built on `count` and `list`, and its tests."),
    ]),
    scene("coder", taskHeading(docs), [
      reading("Both functions have been accepted, so I can read them.", "src/bytes.js", "src/duration.js"),
      writing("One short page covers them.", { "docs/units.md": DOCS }),
      summary("I described `bytes` and `duration` in docs/units.md."),
    ]),
    approving(taskHeading(sizes), "src/bytes.js", "The step agrees with the decimal units, and zero is tested."),
    approving(taskHeading(counts), "src/count.js", "One and zero are both tested."),
    approving(taskHeading(spans), "src/duration.js", "It reuses `count` and `list`, and zero has an answer."),
    approving(taskHeading(durations), "src/duration.js", "The two parts fit together."),
    approving(taskHeading(docs), "docs/units.md", "The examples are the ones that the tests hold."),
    approving(goalHeading(goal), "docs/units.md", "Both functions are there, with tests and docs."),
  ],
};
