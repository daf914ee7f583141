// Where a schema leaves a value one meaning, that meaning is taken.
import type { z } from "zod";
import { mayBeMillions, parseDuration } from "./durations";
import { plainValue, type Written, writtenAt } from "./written";

export type Path = readonly PropertyKey[];

export type Issue = z.core.$ZodIssue;

export type Mended<Value> = { root: unknown; result: z.ZodSafeParseResult<Value>; dropped: Issue[] };

/** One pass mends a union's tag, and the next the fields of the branch that it selects. */
const PASSES = 2;

const TRUTHS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** The milliseconds in the unit that ends a field's name. */
const NAMED_UNITS = Object.entries({ _ms: 1, _minutes: 60_000 });

/** `4.10` where text is due stays "4.10", "5" where a number is due is 5, and a choice matches in any case. */
export function mend<Value>(
  written: Written,
  schema: z.ZodType<Value>,
  dropsUnknownKeysAt: (path: Path) => boolean = () => false,
): Mended<Value> {
  const root = plainValue(written);
  const dropped: Issue[] = [];
  let result = schema.safeParse(root);
  for (let pass = 0; pass < PASSES && !result.success; pass += 1) {
    let isChanged = false;
    for (const issue of result.error.issues) {
      if (issue.code === "unrecognized_keys" && dropsUnknownKeysAt(issue.path)) {
        dropped.push(issue);
        drop(valueAt(root, issue.path), issue.keys);
        isChanged = true;
      } else {
        isChanged = replace(issue, root, written) || isChanged;
      }
    }
    result = isChanged ? schema.safeParse(root) : result;
  }
  return { root, result, dropped };
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isContainer(value) ? Reflect.get(value, key) : undefined), root);
}

export function choicesOf(issue: Issue): string[] {
  if (issue.code === "invalid_value") {
    return issue.values.map(String);
  }
  return issue.code === "invalid_union" && "options" in issue ? (issue.options ?? []).map(String) : [];
}

function drop(owner: unknown, keys: string[]): void {
  for (const key of keys) {
    if (isContainer(owner)) {
      Reflect.deleteProperty(owner, key);
    }
  }
}

function replace(issue: Issue, root: unknown, written: Written): boolean {
  const owner = valueAt(root, issue.path.slice(0, -1));
  const key = issue.path.at(-1);
  const meant = meaning(issue, valueAt(root, issue.path), writtenAt(written, issue.path));
  return meant !== undefined && key !== undefined && isContainer(owner) && Reflect.set(owner, key, meant);
}

function meaning(issue: Issue, given: unknown, written: Written): unknown {
  const expected = issue.code === "invalid_type" ? issue.expected : undefined;
  if (typeof given !== "string") {
    const isWritten = given !== null && written.kind === "scalar" && written.value === given;
    return expected === "string" && isWritten ? written.spelling : undefined;
  }
  const word = given.trim();
  if (expected === "number") {
    return /^\d+(\.\d+)?$/.test(word) ? Number(word) : inNamedUnit(word, String(issue.path.at(-1)));
  }
  if (expected === "boolean") {
    return TRUTHS.get(word.toLowerCase());
  }
  if (issue.code === "invalid_format") {
    return word === given ? undefined : word;
  }
  return choicesOf(issue).find((choice) => choice === word.toLowerCase());
}

function inNamedUnit(word: string, field: string): number | undefined {
  const [, unit] = NAMED_UNITS.find(([ending]) => field.endsWith(ending)) ?? [];
  const ms = unit === 1 && mayBeMillions(word) ? null : parseDuration(word);
  return unit === undefined || ms === null ? undefined : ms / unit;
}
