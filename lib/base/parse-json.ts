// JSON.parse names no line, takes the last of two equal keys, forgets that 4.1 was written 4.10, and builds whatever it
// is given. So the structure is read here, and only strings are left to it.
import { limits } from "./limits";
import {
  collection,
  givenTwice,
  OverLimit,
  type Parts,
  TextFault,
  tooDeep,
  type Written,
  type WrittenScalar,
} from "./written";

type Cursor = { text: string; at: number; count: number };

const GAP = /\s+|(?:\/\/|#)[^\r\n]*|\/\*.*?\*\//sy;
const LITERAL = /(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])/y;

/** Reads JSON, with any comments and trailing commas, in bounded time and memory, or throws a `TextFault`. */
export function parseLooseJson(text: string): Written {
  const cursor = { text, at: 0, count: 0 };
  const written = readValue(cursor, 0);
  if (peek(cursor) !== undefined) {
    throw expected(cursor, "nothing more");
  }
  return written;
}

/** Whether the first key is in double quotes. YAML would read a slip in such a text as something else. */
export function isMeantAsJson(text: string): boolean {
  const cursor = { text, at: 0, count: 0 };
  take(cursor, "[");
  return take(cursor, "{") && peek(cursor) === '"';
}

function match(cursor: Cursor, pattern: RegExp): string | undefined {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.text)?.[0];
  cursor.at += found?.length ?? 0;
  return found;
}

/** Passes over spaces and comments, and gives the character after them. */
function peek(cursor: Cursor): string | undefined {
  let gap: string | undefined;
  do {
    gap = match(cursor, GAP);
  } while (gap !== undefined);
  return cursor.text[cursor.at];
}

function take(cursor: Cursor, mark: string): boolean {
  const isNext = peek(cursor) === mark;
  cursor.at += Number(isNext);
  return isNext;
}

function expected({ text, at }: Cursor, what: string): TextFault {
  const [word = ""] = text.slice(at, at + 30).split(/\s/, 1);
  const found = word === "" ? "the text ends" : `it has ${word.toWellFormed()}`;
  const hint = /^['‘’“”]/.test(word) ? '. Use straight double quotes (")' : "";
  return new TextFault(at, `JSON needs ${what} here, but ${found}${hint}`);
}

function readValue(cursor: Cursor, depth: number): Written {
  const first = peek(cursor);
  const offset = cursor.at;
  cursor.count += 1;
  if (cursor.count > limits.yamlTokens) {
    throw new OverLimit(offset, `It is over the limit of ${limits.yamlTokens} values`);
  }
  if (first === "[" || first === "{") {
    return readCollection(cursor, first === "[" ? "list" : "map", depth + 1);
  }
  if (first === '"') {
    return readString(cursor);
  }
  const spelling = match(cursor, LITERAL);
  if (spelling === undefined) {
    throw expected(cursor, "a value, such as a number or text in quotes,");
  }
  return { kind: "scalar", offset, value: JSON.parse(spelling), spelling };
}

function readCollection(cursor: Cursor, kind: "list" | "map", depth: number): Written {
  const offset = cursor.at;
  if (depth > limits.nestingDepth) {
    throw tooDeep(offset);
  }
  const closer = kind === "list" ? "]" : "}";
  const parts: Parts = new Map();
  cursor.at += 1;
  while (!take(cursor, closer)) {
    if (kind === "list") {
      parts.set(String(parts.size), readValue(cursor, depth));
    } else {
      const key = readKey(cursor, parts);
      parts.set(key.spelling, Object.assign(readValue(cursor, depth), { offset: key.offset }));
    }
    if (!take(cursor, ",") && peek(cursor) !== closer) {
      throw expected(cursor, `a comma or ${closer}`);
    }
  }
  return collection(kind, offset, parts);
}

function readKey(cursor: Cursor, earlier: Parts): WrittenScalar {
  if (peek(cursor) !== '"') {
    throw expected(cursor, "a key in quotes");
  }
  const key = readString(cursor);
  if (earlier.has(key.spelling)) {
    throw givenTwice(key);
  }
  if (!take(cursor, ":")) {
    throw expected(cursor, "a colon");
  }
  return key;
}

function readString(cursor: Cursor): WrittenScalar {
  const { text, at: offset } = cursor;
  let end = offset + 1;
  while (end < text.length && text[end] !== '"') {
    end += text[end] === "\\" ? 2 : 1;
  }
  cursor.at = end + 1;
  try {
    const value: string = JSON.parse(text.slice(offset, cursor.at));
    return { kind: "scalar", offset, value, spelling: value };
  } catch {
    const escapes = "a line break is written \\n, a tab \\t and a backslash \\\\";
    throw new TextFault(offset, `This text lacks its closing quote, or an escape. In JSON, ${escapes}`);
  }
}
