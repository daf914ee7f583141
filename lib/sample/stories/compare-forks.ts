import type { NewGoal } from "@/lib/goals/schema";
import { SAMPLE } from "../cast";
import { testFile } from "../library";
import { reading, type Story, scene, testedSummary, writing } from "../story";

type Approach = { constraint: string; source: string; extra: Record<string, string>; summary: string };

const whole = {
  "groups digits in threes": { "thousands(1234567)": "1,234,567", "thousands(999)": "999" },
};

const fractions = { ...whole, "leaves a fraction alone": { "thousands(1234.5678)": "1,234.5678" } };

const COMMENT = '/** thousands(1234567) is "1,234,567". */';

const approaches: Approach[] = [
  {
    constraint: "Leave the grouping to Intl.NumberFormat.",
    source: `const format = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

${COMMENT}
export function thousands(number) {
  return format.format(number);
}
`,
    extra: { "test/thousands.test.js": testFile("thousands", fractions) },
    summary:
      "`thousands` hands the work to `Intl.NumberFormat`, told to keep every digit of a fraction.\n\nConfidence: 90%",
  },
  {
    constraint: "Write one regular expression, and use no Intl.",
    source: `${COMMENT}
export function thousands(number) {
  return String(number).replace(/\\B(?=(\\d{3})+(?!\\d))/g, ",");
}
`,
    extra: { "test/thousands.test.js": testFile("thousands", whole) },
    // It is the surest of the three, and the only one that is wrong: it puts commas in a long fraction too.
    summary: "`thousands` puts a comma before each run of three digits, in one line.\n\nConfidence: 99%",
  },
  {
    constraint: "Put the grouping in a module that others can share, and use no Intl.",
    source: `import { groups } from "./groups.js";

${COMMENT}
export function thousands(number) {
  const [, sign, digits, rest] = /^(-?)(\\d*)(.*)$/.exec(String(number));
  return sign + groups(digits, 3).join(",") + rest;
}
`,
    extra: {
      "src/groups.js": `/** groups("1234", 3) is ["1", "234"]. */
export function groups(text, size) {
  return text.length > size ? [...groups(text.slice(0, -size), size), text.slice(-size)] : [text];
}
`,
      "test/thousands.test.js": testFile("thousands", fractions),
    },
    summary: "`thousands` groups the whole part with a new `groups`, and leaves the rest alone.\n\nConfidence: 75%",
  },
];

const goal = {
  title: "Try three ways to write 1,234,567",
  objective:
    "Add `thousands`, which puts commas in a number, with a test.\n\n" +
    "Three forks each take a way of their own. Open Compare Results, and pick the one that should land.",
  project_id: SAMPLE,
  settings: { require_tests: true },
  experiment: { strategy: "architecture", forks: approaches.map(({ constraint }) => ({ constraint })) },
} satisfies NewGoal;

export const compareForks = {
  goal,
  script: approaches.map(({ constraint, source, extra, summary }) =>
    scene("coder", constraint, [
      reading("I will see how the other functions are written.", "src/ordinal.js"),
      writing("Now the function and its test.", { "src/thousands.js": source, ...extra }),
      ...testedSummary(summary),
    ]),
  ),
} satisfies Story;
