// What the YAML and the JSON parser both give: values that remember where and how they were written.
import { limits } from "./limits";

export type WrittenScalar = { kind: "scalar"; offset: number; value: unknown; spelling: string };

/** An alias shares the parts of its anchor, and an entry of a map stands at its key. */
export type Written = WrittenScalar | { kind: "list" | "map"; offset: number; parts: Parts; height: number };

export type Parts = Map<string, Written>;

export class TextFault extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** The text may be well formed, but no other parser should be given it. */
export class OverLimit extends TextFault {}

export function tooDeep(offset: number): OverLimit {
  return new OverLimit(offset, `It is over the nesting limit of ${limits.nestingDepth} levels. Flatten it`);
}

export function givenTwice({ offset, spelling }: WrittenScalar): TextFault {
  return new TextFault(offset, `The key "${spelling.slice(0, 100)}" is given twice. Keep one`);
}

export function collection(kind: "list" | "map", offset: number, parts: Parts): Written {
  const below = [...parts.values()].reduce((most, part) => Math.max(most, "height" in part ? part.height : 0), 0);
  if (below >= limits.nestingDepth) {
    throw tooDeep(offset);
  }
  return { kind, offset, parts, height: below + 1 };
}

/** Nothing in the result is shared, so a change to one use of an anchor leaves the others alone. */
export function plainValue(written: Written, read = ({ value }: WrittenScalar): unknown => value): unknown {
  if (written.kind === "scalar") {
    return read(written);
  }
  const entries = [...written.parts].map(([key, part]) => [key, plainValue(part, read)] as const);
  return written.kind === "map" ? Object.fromEntries(entries) : entries.map(([, value]) => value);
}

/** What is written at `path` or, where the text stops short of it, the last thing on the way. */
export function writtenAt(root: Written, path: readonly PropertyKey[]): Written {
  const [key, ...rest] = path;
  const part = key === undefined || root.kind === "scalar" ? undefined : root.parts.get(String(key));
  return part ? writtenAt(part, rest) : root;
}
