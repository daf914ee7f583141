import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import type { z } from "zod";
import { didYouMean, fieldName } from "./issues";
import { limits } from "./limits";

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

/**
 * Reads YAML, and so JSON too, as people write it. Where the schema leaves one meaning, that is taken: `4.10` where
 * text is due stays "4.10", "5" where a number is due is 5, and a choice matches in any case. The rest is an error at its line.
 */
export function readDocument<Value>(text: string, rules: Rules<Value>): Reading<Value> {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, merge: true, prettyErrors: false, logLevel: "error" });
  const locate = ({ path, message }: Remark, at: Path = path): Finding => ({
    line: lines.linePos(offsetOf(document, at)).line,
    message: path.length > 0 ? `${fieldName(path)}: ${message}` : message,
  });
  const faults = [...document.errors, ...document.warnings];
  if (faults.length > 0) {
    return refused(faults.map((fault) => ({ line: lines.linePos(fault.pos[0]).line, message: syntaxMessage(fault) })));
  }
  const data = plainData(document);
  if (typeof data === "string") {
    return refused([{ line: 1, message: data }]);
  }

  const warnings: Finding[] = [];
  const locateIssue = (issue: Issue): Finding =>
    locate({ path: issue.path, message: explain(issue, data.root) }, [
      ...issue.path,
      ...unknownKeys(issue).slice(0, 1),
    ]);
  let result = rules.schema.safeParse(data.root);
  for (let pass = 1; pass < PASSES && !result.success; pass += 1) {
    for (const issue of result.error.issues) {
      if (issue.code === "unrecognized_keys" && rules.tolerates?.(issue.path)) {
        warnings.push(locateIssue(issue));
        drop(valueAt(data.root, issue.path), issue.keys);
      } else {
        mend(issue, data.root, document);
      }
    }
    result = rules.schema.safeParse(data.root);
  }
  if (!result.success) {
    return { value: null, errors: result.error.issues.map(locateIssue), warnings };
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

function refused(errors: Finding[]): Reading<never> {
  return { value: null, errors, warnings: [] };
}

const TOO_DEEP = `It is nested deeper than the limit of ${limits.nestingDepth} levels`;

function syntaxMessage(fault: { code: string; message: string }): string {
  if (fault.code === "MULTIPLE_DOCS") {
    return "A second document starts here. Give one at a time";
  }
  return fault.code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : fault.message;
}

/** The document's value, or why it has none. */
function plainData(document: Document): { root: unknown } | string {
  try {
    const root: unknown = document.toJS();
    return fitsDepth(root, limits.nestingDepth) ? { root } : TOO_DEEP;
  } catch (error) {
    return `Its anchors cannot be expanded: ${error instanceof Error ? error.message : error}`;
  }
}

export function fitsDepth(value: unknown, levels: number): boolean {
  return !isContainer(value) || (levels > 0 && Object.values(value).every((part) => fitsDepth(part, levels - 1)));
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

function mend(issue: Issue, root: unknown, document: Document): void {
  const owner = valueAt(root, issue.path.slice(0, -1));
  const key = issue.path.at(-1);
  const meant = meaning(issue, valueAt(root, issue.path), nodesAlong(document, issue.path)[issue.path.length]?.value);
  if (meant !== undefined && key !== undefined && isContainer(owner)) {
    Reflect.set(owner, key, meant);
  }
}

function meaning(issue: Issue, given: unknown, node: Node | undefined): unknown {
  const expected = issue.code === "invalid_type" ? issue.expected : undefined;
  if (typeof given !== "string") {
    return expected === "string" && given !== null && isScalar(node) ? node.source : undefined;
  }
  if (expected === "number") {
    return /^\s*\d+(\.\d+)?\s*$/.test(given) ? Number(given) : undefined;
  }
  return choicesOf(issue).find((choice) => choice === given.trim().toLowerCase());
}

function explain(issue: Issue, root: unknown): string {
  const given = valueAt(root, issue.path);
  const choices = choicesOf(issue);
  if (choices.length > 0) {
    return `Use one of ${choices.join(", ")}.${typeof given === "string" ? didYouMean(given, choices) : ""}`;
  }
  if (issue.code === "invalid_type" && given === undefined) {
    return "This is required";
  }
  if (issue.code === "invalid_type" && given === null && issue.message.startsWith("Invalid input")) {
    return issue.path.length > 0 ? "Give it a value, or remove it" : "It is empty";
  }
  return issue.message.replace(/^Invalid input: /, "");
}

type Entry = { start: number; value: Node | undefined };

/** The entries from the root down the path, as far as the text spells them out. */
function nodesAlong(document: Document, path: Path): Entry[] {
  const resolve = (node: unknown): Node | undefined => {
    const target = isAlias(node) ? node.resolve(document) : node;
    return isNode(target) ? target : undefined;
  };
  const entries: Entry[] = [{ start: document.contents?.range?.[0] ?? 0, value: resolve(document.contents) }];
  for (const key of path) {
    const parent = entries.at(-1)?.value;
    const pair = isMap(parent) ? parent.items.find((item) => String(item.key) === key) : undefined;
    const item = isSeq(parent) ? parent.items[Number(key)] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) {
      break;
    }
    entries.push({ start: start.range?.[0] ?? 0, value: resolve(pair ? pair.value : item) });
  }
  return entries;
}

function offsetOf(document: Document, path: Path): number {
  return nodesAlong(document, path).at(-1)?.start ?? 0;
}
