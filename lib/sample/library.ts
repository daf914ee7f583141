export const LIBRARY_TESTS = "node --test";

export const ORDINAL = `const SUFFIXES = { 1: "st", 2: "nd", 3: "rd" };

/** ordinal(2) is "2nd". */
export function ordinal(number) {
  return number + (SUFFIXES[number % 10] ?? "th");
}
`;

/** The changelog, with `entries` at the top. */
export function changelog(...entries: string[]): string {
  const lines = [...entries, "Started with `list` and `ordinal`."].map((entry) => `- ${entry}\n`);
  return `# Changelog\n\n${lines.join("")}`;
}

/** A test file for one module. Each case is a sentence and the calls that bear it out, with their results. */
export function testFile(name: string, cases: Record<string, Record<string, string>>): string {
  const tests = Object.entries(cases).map(([sentence, calls]) => {
    const assertions = Object.entries(calls).map(([call, result]) => `  assert.equal(${call}, "${result}");\n`);
    return `test("${sentence}", () => {\n${assertions.join("")}});\n`;
  });
  const imports = [
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    `import { ${name} } from "../src/${name}.js";\n`,
  ];
  return [...imports, ...tests].join("\n");
}

export const ordinalCases = {
  "follows the last digit": {
    "ordinal(1)": "1st",
    "ordinal(22)": "22nd",
    "ordinal(103)": "103rd",
    "ordinal(4)": "4th",
  },
};

/** The sample repository's first commit. Its tests pass, and miss the bug in `ordinal`. */
export const library: Record<string, string> = {
  "README.md": `# plainly

Turns numbers and lists into plain English. It is the sample repository of Reins.

\`\`\`js
import { list } from "plainly/list";
import { ordinal } from "plainly/ordinal";

list(["tea", "toast", "jam"]); // "tea, toast and jam"
ordinal(22); // "22nd"
\`\`\`

Run the tests with \`${LIBRARY_TESTS}\`.
`,
  "AGENTS.md": `# Working on plainly

- Each function has a file in src/ and a file of tests in test/.
- Add a test for each change, and run \`${LIBRARY_TESTS}\`.
- Use no dependencies. package.json is protected, so a change to it always needs a person.
`,
  "CHANGELOG.md": changelog(),
  "package.json": `{
  "name": "plainly",
  "version": "1.0.0",
  "private": true,
  "type": "module",
  "exports": { "./*": "./src/*.js" },
  "scripts": { "test": "${LIBRARY_TESTS}" }
}
`,
  "src/list.js": `/** list(["a", "b", "c"]) is "a, b and c". */
export function list(words) {
  return words.length < 2 ? words.join("") : \`\${words.slice(0, -1).join(", ")} and \${words.at(-1)}\`;
}
`,
  "src/ordinal.js": ORDINAL,
  "test/list.test.js": testFile("list", {
    "joins the last word with and": { 'list(["tea", "toast", "jam"])': "tea, toast and jam" },
    "leaves a short list alone": { 'list(["tea"])': "tea", "list([])": "" },
  }),
  "test/ordinal.test.js": testFile("ordinal", ordinalCases),
};
