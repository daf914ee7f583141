import type { NewGoal } from "@/lib/goals/schema";
import { agentId, SAMPLE } from "../cast";
import { changelog, testFile } from "../library";
import { call, goalHeading, reading, type Story, scene, summary, testedSummary, writing } from "../story";

const CHANGELOG = "CHANGELOG.md";
const TOP = "# Changelog\n\n";

type Addition = { name: string; purpose: string; body: string; cases: Record<string, string> };

const plural: Addition = {
  name: "plural",
  purpose: "counts things",
  body: `(count, noun) {\n  return \`\${count} \${noun}\${count === 1 ? "" : "s"}\`;\n}\n`,
  cases: { 'plural(1, "egg")': "1 egg", 'plural(3, "egg")': "3 eggs" },
};

const capitalize: Addition = {
  name: "capitalize",
  purpose: "starts a sentence",
  body: "(text) {\n  return text.charAt(0).toUpperCase() + text.slice(1);\n}\n",
  cases: { 'capitalize("tea and toast")': "Tea and toast", 'capitalize("")': "" },
};

function titleOf({ name }: Addition): string {
  return `Add ${name}, on the candidate branch`;
}

function entryOf({ name, purpose }: Addition): string {
  return `Added \`${name}\`, which ${purpose}.`;
}

/** Each puts its entry at the top of the changelog. That is an edit, so one that starts after the other has landed keeps both. */
function storyOf(own: Addition, rival: Addition): Story & { goal: NewGoal } {
  const { name, purpose, body, cases } = own;
  const goal = {
    title: titleOf(own),
    objective:
      `Add \`${name}\`, which ${purpose}, with a test and a line in the changelog.\n\n` +
      `To see a Candidate Conflict, start "${titleOf(rival)}" too before you approve either.`,
    project_id: SAMPLE,
    agent_id: agentId("coder"),
    settings: { target: "candidate", require_tests: true },
  } satisfies NewGoal;
  const entry = call("edit_file", { path: CHANGELOG, old_text: TOP, new_text: `${TOP}- ${entryOf(own)}\n` });
  const coding = [
    writing("First the function and its test.", {
      [`src/${name}.js`]: `export function ${name}${body}`,
      [`test/${name}.test.js`]: testFile(name, { [purpose]: cases }),
    }),
    { text: "Its entry goes at the top of the changelog.", tool_calls: [entry] },
    ...testedSummary(entryOf(own)),
  ];
  const reconciling = [
    reading("I will see where the two changes meet.", CHANGELOG),
    writing("Each put its entry first. Both belong there, with the newer on top.", {
      [CHANGELOG]: changelog(entryOf(own), entryOf(rival)),
    }),
    summary(
      `${entryOf(own)} The changelog keeps the entry for \`${rival.name}\` too, and nothing else was in conflict.`,
    ),
  ];
  return {
    goal,
    script: [scene("coder", goalHeading(goal), coding), scene("reconciler", goalHeading(goal), reconciling)],
  };
}

export const addPlural = storyOf(plural, capitalize);

export const addCapitalize = storyOf(capitalize, plural);
