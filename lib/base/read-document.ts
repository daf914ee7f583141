import { LineCounter } from "yaml";
import type { z } from "zod";
import { didYouMean, fieldName } from "./issues";
import { choicesOf, type Issue, mend, type Path, valueAt } from "./mend";
import { isMeantAsJson, parseLooseJson } from "./parse-json";
import { parseYaml } from "./parse-yaml";
import { TextFault, type Written, writtenAt } from "./written";

export type { Path };

export type Remark = { path: Path; message: string };

export type Finding = { line: number; message: string };

export type Reading<Value> = { value: Value | null; errors: Finding[]; warnings: Finding[] };

export type Rules<Value> = {
  schema: z.ZodType<Value>;
  /** Whether an unknown key under this path is only worth a warning. */
  tolerates?(path: Path): boolean;
  /** Looks at a well-formed value for what a schema cannot see. */
  inspect?(value: Value, written: Written): { errors: Remark[]; warnings: Remark[] };
};

const MOST_FINDINGS = 100;

/**
 * Reads YAML or JSON as people write it. What has one meaning is mended, and the rest is an error at its line.
 * The rules may depend on what is written.
 */
export function readDocument<Value>(
  given: string,
  rules: Rules<Value> | ((written: Written) => Rules<Value>),
): Reading<Value> {
  // The yaml package takes a lone CR for no line break, and a byte-order mark before a list for indentation.
  const text = given.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lineAt = lineFinder(text);
  try {
    const { written, doubts } = isMeantAsJson(text) ? { written: parseLooseJson(text), doubts: [] } : parseYaml(text);
    const reading = interpret(written, typeof rules === "function" ? rules(written) : rules, lineAt);
    const doubted = doubts.slice(0, MOST_FINDINGS).map(({ offset, message }) => ({ line: lineAt(offset), message }));
    return { ...reading, warnings: [...doubted, ...reading.warnings] };
  } catch (error) {
    if (error instanceof TextFault) {
      return { value: null, errors: [{ line: lineAt(error.offset), message: error.message }], warnings: [] };
    }
    throw error;
  }
}

export function lineFinder(text: string): (offset: number) => number {
  const lines = new LineCounter();
  let next = 0;
  return (offset) => {
    while (next <= offset) {
      lines.addNewLine(next);
      next = text.indexOf("\n", next) + 1 || Number.POSITIVE_INFINITY;
    }
    return lines.linePos(offset).line;
  };
}

function interpret<Value>(written: Written, rules: Rules<Value>, lineAt: (offset: number) => number): Reading<Value> {
  const { root, result, dropped } = mend(written, rules.schema, rules.tolerates);
  const locate = ({ path, message }: Remark, at: Path = path): Finding => ({
    line: lineAt(writtenAt(written, at).offset),
    message: path.length > 0 ? `${fieldName(path)}: ${message}` : message,
  });
  const locateIssue = (issue: Issue): Finding =>
    locate({ path: issue.path, message: explain(issue, root) }, [...issue.path, ...unknownKeys(issue).slice(0, 1)]);

  const warnings = dropped.map(locateIssue);
  if (!result.success) {
    return { value: null, errors: result.error.issues.slice(0, MOST_FINDINGS).map(locateIssue), warnings };
  }
  const remarks = rules.inspect?.(result.data, written) ?? { errors: [], warnings: [] };
  return {
    value: remarks.errors.length > 0 ? null : result.data,
    errors: remarks.errors.map((remark) => locate(remark)),
    warnings: [...warnings, ...remarks.warnings.map((remark) => locate(remark))],
  };
}

export function describeFinding({ line, message }: Finding): string {
  return `Line ${line}: ${message.replace(/[^.?]$/, "$&.")}`;
}

function unknownKeys(issue: Issue): string[] {
  return issue.code === "unrecognized_keys" ? issue.keys : [];
}

const wanted: Record<string, string> = {
  number: "Give a number with no unit, symbol or comma, such as 4096 or 0.25",
  int: "Give a whole number",
  string: "Give text. Put it in quotes if it starts with [ or {",
  boolean: "Give true or false",
  array: 'Give a list: [a, b], or each item on a line that starts with "- "',
  object: 'Give fields by name: "key: value" lines, each at the same indentation',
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
