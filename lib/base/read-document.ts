import { LineCounter } from "yaml";
import type { z } from "zod";
import { didYouMean, fieldName } from "./issues";
import { parseYaml, plainValue, type Written, writtenAt, YamlFault } from "./parse-yaml";

export type Path = readonly PropertyKey[];

export type Remark = { path: Path; message: string };

export type Finding = { line: number; message: string };

export type Reading<Value> = { value: Value | null; errors: Finding[]; warnings: Finding[] };

export type Rules<Value> = {
  schema: z.ZodType<Value>;
  /** Whether an unknown key under this path is only worth a warning. */
  tolerates?(path: Path): boolean;
  /** Looks at a well-formed value for what a schema cannot see. */
  inspect?(value: Value): { errors: Remark[]; warnings: Remark[] };
};

type Issue = z.core.$ZodIssue;

/** One pass mends a union's tag, the next the fields of the branch that it selects, and the last one judges. */
const PASSES = 3;

const MOST_FINDINGS = 100;

/**
 * Reads YAML, and so JSON too, as people write it. Where the schema leaves one meaning, that is taken: `4.10` where
 * text is due stays "4.10", "5" where a number is due is 5, and a choice matches in any case. The rest is an error at its line.
 */
export function readDocument<Value>(text: string, rules: Rules<Value>): Reading<Value> {
  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  try {
    // YAML counts a lone CR as a line break, and the yaml package does not.
    const { written, doubts } = parseYaml(text.replace(/\r\n?/g, "\n"), lines.addNewLine);
    const reading = interpret(written, rules, lineAt);
    const doubted = doubts.slice(0, MOST_FINDINGS).map(({ offset, message }) => ({ line: lineAt(offset), message }));
    return { ...reading, warnings: [...doubted, ...reading.warnings] };
  } catch (error) {
    if (error instanceof YamlFault) {
      return { value: null, errors: [{ line: lineAt(error.offset), message: error.message }], warnings: [] };
    }
    throw error;
  }
}

function interpret<Value>(written: Written, rules: Rules<Value>, lineAt: (offset: number) => number): Reading<Value> {
  const root = plainValue(written);
  const locate = ({ path, message }: Remark, at: Path = path): Finding => ({
    line: lineAt(writtenAt(written, at).offset),
    message: path.length > 0 ? `${fieldName(path)}: ${message}` : message,
  });
  const locateIssue = (issue: Issue): Finding =>
    locate({ path: issue.path, message: explain(issue, root) }, [...issue.path, ...unknownKeys(issue).slice(0, 1)]);

  const warnings: Finding[] = [];
  let result = rules.schema.safeParse(root);
  for (let pass = 1; pass < PASSES && !result.success; pass += 1) {
    for (const issue of result.error.issues) {
      if (issue.code === "unrecognized_keys" && rules.tolerates?.(issue.path)) {
        warnings.push(locateIssue(issue));
        drop(valueAt(root, issue.path), issue.keys);
      } else {
        mend(issue, root, written);
      }
    }
    result = rules.schema.safeParse(root);
  }
  if (!result.success) {
    return { value: null, errors: result.error.issues.slice(0, MOST_FINDINGS).map(locateIssue), warnings };
  }
  const remarks = rules.inspect?.(result.data) ?? { errors: [], warnings: [] };
  return {
    value: remarks.errors.length > 0 ? null : result.data,
    errors: remarks.errors.map((remark) => locate(remark)),
    warnings: [...warnings, ...remarks.warnings.map((remark) => locate(remark))],
  };
}

export function describeFinding({ line, message }: Finding): string {
  return `Line ${line}: ${message.replace(/[^.?]$/, "$&.")}`;
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isContainer(value) ? Reflect.get(value, key) : undefined), root);
}

function drop(owner: unknown, keys: string[]): void {
  for (const key of keys) {
    if (isContainer(owner)) {
      Reflect.deleteProperty(owner, key);
    }
  }
}

function unknownKeys(issue: Issue): string[] {
  return issue.code === "unrecognized_keys" ? issue.keys : [];
}

function choicesOf(issue: Issue): string[] {
  if (issue.code === "invalid_value") {
    return issue.values.map(String);
  }
  return issue.code === "invalid_union" && "options" in issue ? (issue.options ?? []).map(String) : [];
}

function mend(issue: Issue, root: unknown, written: Written): void {
  const owner = valueAt(root, issue.path.slice(0, -1));
  const key = issue.path.at(-1);
  const meant = meaning(issue, valueAt(root, issue.path), writtenAt(written, issue.path));
  if (meant !== undefined && key !== undefined && isContainer(owner)) {
    Reflect.set(owner, key, meant);
  }
}

function meaning(issue: Issue, given: unknown, written: Written): unknown {
  const expected = issue.code === "invalid_type" ? issue.expected : undefined;
  if (typeof given !== "string") {
    const isWritten = given !== null && written.kind === "scalar" && written.value === given;
    return expected === "string" && isWritten ? written.spelling : undefined;
  }
  if (expected === "number") {
    return /^\s*\d+(\.\d+)?\s*$/.test(given) ? Number(given) : undefined;
  }
  return choicesOf(issue).find((choice) => choice === given.trim().toLowerCase());
}

const wanted: Record<string, string> = {
  number: "Give a number with no unit, symbol or comma, such as 4096 or 0.25",
  int: "Give a whole number",
  string: "Give text. Put it in quotes if it starts with [ or {",
  boolean: "Give true or false",
  array: 'Give a list, with each item on a line that starts with "- "',
  object: 'Give "key: value" lines here, each at the same indentation',
};

function explain(issue: Issue, root: unknown): string {
  const given = valueAt(root, issue.path);
  const choices = choicesOf(issue);
  if (choices.length > 0) {
    return `Use one of ${choices.join(", ")}.${typeof given === "string" ? didYouMean(given, choices) : ""}`;
  }
  if (issue.code === "invalid_type" && given === undefined) {
    return "This is required";
  }
  if (issue.code !== "invalid_type" || !issue.message.startsWith("Invalid input")) {
    return issue.message.replace(/^Invalid input: /, "");
  }
  if (given === null) {
    return issue.path.length > 0 ? "Give it a value, or remove it" : "It is empty";
  }
  return wanted[issue.expected] ?? issue.message.replace(/^Invalid input: /, "");
}
