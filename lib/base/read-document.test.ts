import { execa } from "execa";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { z } from "zod";
import { closedObject } from "./closed-object";
import { slug } from "./ids";
import { describeFinding, readDocument } from "./read-document";

const step = closedObject({
  name: z.string().optional(),
  count: z.int().optional(),
  speed: z.enum(["fast", "slow"]).optional(),
  word: slug.optional(),
  on: z.boolean().optional(),
  wait_ms: z.int().optional(),
  wait_minutes: z.number().optional(),
});
const schema = closedObject({ first: step.optional(), steps: z.array(step).optional() });

const read = (text, rules) => readDocument(text, { schema, ...rules });
const readAny = (text) => readDocument(text, { schema: z.unknown() });
const errorsIn = (text) => read(text).errors.map(describeFinding);
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

describe("a value with one meaning", () => {
  test.each([
    ["first: {name: 4.10}", { name: "4.10" }],
    ["first: {name: 007}", { name: "007" }],
    ["first: {name: True}", { name: "True" }],
    ["first: {name: .inf}", { name: ".inf" }],
    ["%YAML 1.1\n---\nfirst: {name: no}", { name: "no" }],
    ["first: {<<: {name: 4.10}}", { name: "4.10" }],
    ['first: {count: " 5"}', { count: 5 }],
    ['first: {speed: "FAST "}', { speed: "fast" }],
    ["---\nfirst: {}\n---\n", {}],
    ['first: {word: " a "}', { word: "a" }],
    ["first: {on: No}", { on: false }],
    ['first: {on: "true"}', { on: true }],
    ["first: {wait_ms: 2 min, wait_minutes: 90s}", { wait_ms: 120_000, wait_minutes: 1.5 }],
    ['/* a */ {"first": {"name": 4.10 // b\r\n, "count": 1, # c\n},}', { name: "4.10", count: 1 }],
  ])("is taken from %j", (text, first) => {
    expect(read(text)).toEqual({ value: { first }, errors: [], warnings: [] });
  });

  test("is mended for each use of an anchor on its own", () => {
    expect(read("first: {name: &n 5, count: *n}").value).toEqual({ first: { name: "5", count: 5 } });
  });
});

describe("a fault", () => {
  test.each([
    ["steps:\n  - name: a\n  - speed: fsat", 'Line 3: steps[1].speed: Use one of fast, slow. Did you mean "fast"?'],
    ["first:\n  name: a\n  cuont: 1", 'Line 3: first: Unknown key "cuont". Did you mean "count"?'],
    ["first:\r\n  count: 1,000", "Line 2: first.count: Give a number with no unit"],
    ["first:\n  name: [a-z]", "Line 2: first.name: Give text. Put it in quotes"],
    ["first:\n  name:", "Line 2: first.name: Give it a value, or remove it."],
    ["first:\n  name: a\n  name: b", 'Line 3: The key "name" is given twice'],
    ["first:\n\tname: a", "Line 2: Tabs are not allowed"],
    ["- name: a\n\tcount: 1", "Line 2: Tabs are not allowed"],
    ["first:\n  name: |\n    a\n\tb", "Line 4: Tabs are not allowed"],
    ["first:\n  name: **bold**", 'Line 2: No anchor "*bold**"'],
    ["first:\n  name: !urgent", "Line 2: Unresolved tag: !urgent. If this is meant as text, put it in quotes."],
    ["first:\n  name: {{who}}", "Line 2: A key cannot be a list or a map"],
    ["first:\n  <<: text", "Line 2: Only a map"],
    ["first: {}\n---\nsteps: []", "Line 2: A second document starts here"],
    ["```yaml\nfirst: {}\n```", "Line 1: This is a Markdown code fence"],
    ["```yaml\n# Ours\nfirst: {}\n```", "Line 1: This is a Markdown code fence"],
    ["first:\u00a0{}\nsteps: []", "Line 1: This line has a no-break space"],
    ["first:\n  name: a\n\u00a0\u00a0count: 1", "Line 3: This line has a no-break space"],
    ["first: {}\n]", "Line 2: Unexpected"],
    ["first:\n  wait_ms: 2M", "Line 2: first.wait_ms: Give a number with no unit"],
    ["{first:\n {name: 1 // one\n}}", "Line 2: With keys that are not in double quotes, a comment starts with #"],
    ['{"first":\n{"name": "C:\\apps"}}', "Line 2: This text lacks its closing quote, or an escape"],
    ['{"first":\n{"name": "a\nb"}}', "Line 2: This text lacks its closing quote, or an escape"],
    [
      '{"first":\n{"name": “a”}}',
      "Line 2: JSON needs a value, such as a number or text in quotes, here, but it has “a”}}. Use straight",
    ],
    ['{"first": {}\n"steps": []}', 'Line 2: JSON needs a comma or } here, but it has "steps":'],
    ['{"first": {},\n"first": {}}', 'Line 2: The key "first" is given twice'],
    ["# nothing", "Line 1: It is empty."],
  ])("in %j is named at its line", (text, message) => {
    expect(errorsIn(text)).toEqual([expect.stringContaining(message)]);
  });

  test("that only `inspect` sees is placed too, and withholds the value", () => {
    const inspect = () => ({ errors: [{ path: ["steps", 1], message: "No" }], warnings: [] });
    expect(read("steps:\n- {}\n- {}", { inspect })).toMatchObject({
      value: null,
      errors: [{ line: 3, message: "steps[1]: No" }],
    });
  });
});

describe("a warning", () => {
  test("is all that an unknown key gets where it is tolerated", () => {
    const tolerates = (path) => path[0] === "first";
    expect(read("first: &s {note: 1}", { tolerates })).toMatchObject({ value: { first: {} }, warnings: [{ line: 1 }] });
    expect(read("first: &s {note: 1}\nsteps: [*s]", { tolerates }).value).toBeNull();
  });

  test("says when a # cuts text short", () => {
    expect(read("first:\n  name: Fixes #42").warnings).toEqual([
      { line: 2, message: expect.stringContaining("comment") },
    ]);
    expect(read("first:\n  name: Fixes # a note\n#another").warnings).toEqual([]);
  });

  test("says when curly quotes become part of a text", () => {
    expect(read("first:\n  name: “I sent the email”").warnings).toEqual([
      { line: 2, message: expect.stringContaining("Curly quotes") },
    ]);
    expect(read("first:\n  name: “Yes” or “no”").warnings).toEqual([]);
    expect(read('first:\n  name: "“Yes”"').warnings).toEqual([]);
  });
});

describe("hostile text", () => {
  const bomb = (seed, wrap) =>
    `a0: &a0 ${seed}\n${lines(40, (n) => `a${n + 1}: &a${n + 1} ${wrap(Array(9).fill(`*a${n}`))}`)}`;

  test.each([
    ["a megabyte of brackets", "[".repeat(1_000_000), "64 levels"],
    ["a megabyte of dashes", "- ".repeat(500_000), "64 levels"],
    ["one level too many", "[".repeat(65) + "]".repeat(65), "64 levels"],
    ["nesting through aliases", `a0: &a0 []\n${lines(70, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`, "64 levels"],
    ["an alias bomb", bomb("[x]", (aliases) => `[${aliases}]`), "aliases expand past the limit of 1 MB"],
    ["a bomb of empty lists", bomb("[]", (aliases) => `[${aliases}]`), "aliases expand"],
    ["a bomb of merges", bomb("{}", (aliases) => `{<<: [${aliases}]}`), "aliases expand"],
    ["a long text many times over", `a: &a ${"x".repeat(500_000)}\nb: [*a, *a, *a]`, "aliases expand"],
    ["an anchor inside itself", "a: &a [*a]", "No anchor"],
    ["a megabyte of empty lines", "\n".repeat(1_000_000), "limit of 500000 gaps and line breaks"],
    ["a text of empty lines", `|\n a${"\n".repeat(1_000_000)} a`, "limit of 500000 gaps and line breaks"],
    ["a fault at every character", `a: [${",".repeat(50_000)}]`, "Unexpected ,"],
    ["deep JSON", '{"a":'.repeat(100_000), "nesting limit of 64"],
    ["a megabyte of JSON values", `{"a": [${"1,".repeat(500_000)}]}`, "limit of 250000"],
    ["a megabyte of values", `[${"1,".repeat(500_000)}]`, "limit of 250000"],
  ])("is refused: %s", (_name, text, message) => {
    expect(readAny(text).errors).toEqual([{ line: expect.any(Number), message: expect.stringContaining(message) }]);
  });

  test("stops short of the deepest document allowed", () => {
    expect(readAny(`${"[".repeat(64)}1${"]".repeat(64)}`).errors).toEqual([]);
    expect(readAny(lines(64, (n) => `${" ".repeat(n)}a:`)).errors).toEqual([]);
  });

  test("cannot set a prototype", () => {
    expect(errorsIn("__proto__: {first: {}}")).toEqual(['Line 1: Unknown key "__proto__".']);
  });

  test("gets a value or an error, and never throws", async () => {
    const marks = fc.constantFrom(
      ..."[]{},:-?#|>'\"!%\n\t ",
      "&a ",
      "*a",
      "<<: ",
      "---",
      "first: ",
      "steps: ",
      "name: ",
      "1",
    );
    await fc.assert(
      fc.property(fc.string({ unit: marks, maxLength: 20 }), (text) => {
        const { value, errors } = read(text);
        expect(value === null).toBe(errors.length > 0);
      }),
      { numRuns: 3000 },
    );
  });
});

test("anchors and merge keys mean what they do to the yaml package", () => {
  const text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\nd: &a [*b]\ne: *a";
  expect(readAny(text).value).toEqual(parse(text, { merge: true }));
});

test("any JSON value reads back from its YAML and from its JSON", async () => {
  await fc.assert(
    fc.property(fc.json({ maxDepth: 4 }), (json) => {
      const value = JSON.parse(json);
      expect(readAny(json).value).toEqual(value);
      expect(readAny(stringify(value, { merge: true })).value).toEqual(value);
    }),
  );
});

describe("a long double-quoted text", () => {
  test("reads as the yaml package reads it whole, wherever its pieces end", async () => {
    const unit = fc.constantFrom(
      ..."a é😀'#\t",
      "\n ",
      "\n\n  ",
      "\\\n  ",
      "\\\\",
      '\\"',
      "\\n",
      "\\ ",
      "\\x41",
      "\\u00e9",
      "\\U0001F600",
    );
    await fc.assert(
      fc.property(fc.integer({ min: 4080, max: 4096 }), fc.string({ unit, minLength: 16 }), (length, rest) => {
        const text = `a: &a "${"x".repeat(length)}${rest}" # c\n"${"k".repeat(40)}": [*a, !!int "5"]`;
        expect(readAny(text)).toEqual({ value: parse(text), errors: [], warnings: [] });
      }),
      { numRuns: 300 },
    );
  });

  const long = "x".repeat(5000);

  test.each([
    [`first:\n  name: "${long}\n    C:\\dir"`, "Line 3: Invalid escape sequence \\d"],
    [`first:\n  name: "${long}`, "Line 2: Missing closing"],
    [`"${"x".repeat(40)}\n y": 1`, "single line"],
  ])("has its fault named: %#", (text, message) => {
    expect(errorsIn(text)).toEqual([expect.stringContaining(message)]);
  });

  test("takes little more memory than its length, at the size of a whole request", async () => {
    const script = `const { parseYaml } = await import("./lib/base/parse-yaml.ts");
      const quoted = (length) => '- "' + "x".repeat(length) + '"\\n';
      console.log(parseYaml(quoted(2500).repeat(2000) + quoted(5_000_000)).written.parts.size);`;
    const flags = ["--max-old-space-size=96", "--import", "tsx", "--input-type=module"];
    expect((await execa(process.execPath, [...flags, "--eval", script])).stdout).toBe("2001");
  });

  test("is left as it is within a block", () => {
    expect(readAny(`--- |\n"${long}\\n"\n`).value).toBe(`"${long}\\n"\n`);
  });
});
