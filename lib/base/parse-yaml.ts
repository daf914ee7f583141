// The yaml package finds deep nesting only once it has built it, compares each key with every other, and misses a
// bomb of empty lists. So its parser is watched as it goes, and aliases and merge keys are expanded here, in one pass.
import {
  Composer,
  CST,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { blankedOut, readDoubleQuoted } from "./double-quoted";
import { formatBytes, limits } from "./limits";
import { collection, givenTwice, OverLimit, type Parts, TextFault, tooDeep, type Written } from "./written";

export type Doubt = { offset: number; message: string };

/** The long double-quoted texts, which the composer never sees, by their offsets. */
type Quoted = Map<number, string>;

type Lexeme = { type: CST.TokenType | null; source: string };

type Expansion = {
  quoted: Quoted;
  anchors: Map<string, { written: Written; size: number }>;
  size: number;
  doubts: Doubt[];
  isBracketed: boolean;
};

const QUOTE_IT = "If this is meant as text, put it in quotes";
const TAB = "Tabs are not allowed as indentation. Indent this line with spaces";
const NO_BREAK_SPACE = "This line has a no-break space, which YAML takes for a letter. Type a plain space there";

/** Beside its collections, the parser's stack holds the document and a scalar. */
const DEEPEST_STACK = limits.nestingDepth + 2;

/** A file of any use has fewer than two spaces or line breaks for each other token, and each one takes memory too. */
const MOST_BLANKS = 2 * limits.yamlTokens;

const MOST_FAULTS = 100;

/** Up to this length, a double-quoted text may be a number under a tag, and is left to the composer. */
const SHORT_QUOTE = 32;

/** Reads one YAML 1.2 document of JSON's types, in time and memory that are bounded, or throws a `TextFault`. */
export function parseYaml(text: string): { written: Written; doubts: Doubt[] } {
  const composer = newComposer();
  const quoted: Quoted = new Map();
  let root: ParsedNode | null = null;
  for (const { errors, warnings, contents, range } of composer.compose(tokensOf(text, quoted), true, text.length)) {
    const fault = errors[0] ?? warnings[0];
    if (fault) {
      throw faultAt(fault.pos[0], causeOf(fault), text);
    }
    if (isScalar(contents) && contents.value === null) {
      continue;
    }
    if (root && contents) {
      throw new TextFault(range[0], "A second document starts here. Give one at a time");
    }
    root ??= contents;
  }
  const doubts: Doubt[] = [];
  const isBracketed = isCollection(root) && root.flow === true;
  return { written: expand(root, { quoted, anchors: new Map(), size: 0, doubts, isBracketed }), doubts };
}

/** The package keeps an Error for every fault and has no option to stop, so a file of commas would fill the heap. */
function newComposer(): Composer {
  const composer = new Composer({ schema: "core", merge: false, resolveKnownTags: false, uniqueKeys: false });
  const record: (...fault: unknown[]) => void = Reflect.get(composer, "onError");
  let count = 0;
  Reflect.set(composer, "onError", (...fault: unknown[]) => {
    count += 1;
    if (count <= MOST_FAULTS) {
      record(...fault);
    }
  });
  return composer;
}

function causeOf({ code, message }: YAMLError): string {
  const mayBeText = ["TAG_RESOLVE_FAILED", "BLOCK_AS_IMPLICIT_KEY", "BAD_SCALAR_START"].includes(code);
  return mayBeText ? `${message}. ${QUOTE_IT}` : message;
}

/** Names a mark that an editor or a copy from a page has left, where the parser's own words would not. */
function faultAt(offset: number, message: string, text: string): TextFault {
  // The parser may stumble only some lines after a fence.
  const fence = text.search(/^```/m);
  if (fence >= 0 && fence <= offset) {
    return new TextFault(fence, "This is a Markdown code fence. Remove it, and the one at the other end");
  }
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1);
  if (/^ *\u00a0|[:-]\u00a0/.test(line)) {
    return new TextFault(offset, NO_BREAK_SPACE);
  }
  return new TextFault(offset, /^ *\t/.test(line) ? TAB : message);
}

/** "scalar" is only a marker. The plain or block scalar after it can start with anything, and has no type. */
function* lexemesOf(text: string): Generator<Lexeme> {
  let type: Lexeme["type"] = null;
  for (const source of new Lexer().lex(text)) {
    type = type === "scalar" ? null : CST.tokenType(source);
    yield { type, source };
  }
}

/** What the parser is given in place of a lexeme. */
function setAside({ type, source }: Lexeme, offset: number, quoted: Quoted): string {
  if (type !== "double-quoted-scalar" || source.length <= SHORT_QUOTE) {
    return source;
  }
  quoted.set(offset, readDoubleQuoted(source, offset));
  return blankedOut(source);
}

/** Those within a scalar count too, since the composer takes it apart line by line. */
function lineBreaksIn(source: string): number {
  let count = 0;
  for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) {
    count += 1;
  }
  return count;
}

function* tokensOf(text: string, quoted: Quoted): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  let blanks = 0;
  for (const lexeme of lexemesOf(text)) {
    for (const token of parser.next(setAside(lexeme, parser.offset, quoted))) {
      if (token.type === "error") {
        throw faultAt(token.offset, token.message, text);
      }
      yield token;
    }
    const isBlank = lexeme.type === "space" || lexeme.type === "newline";
    blanks += Number(lexeme.type === "space") + lineBreaksIn(lexeme.source);
    count += Number(!isBlank && lexeme.type !== "scalar");
    if (parser.stack.length > DEEPEST_STACK) {
      throw tooDeep(parser.offset);
    }
    if (count > limits.yamlTokens) {
      throw new OverLimit(parser.offset, `It is over the limit of ${limits.yamlTokens} keys, values and marks`);
    }
    if (blanks > MOST_BLANKS) {
      throw new OverLimit(parser.offset, `It is over the limit of ${MOST_BLANKS} gaps and line breaks`);
    }
  }
  yield* parser.end();
}

function expand(node: ParsedNode | null, expansion: Expansion): Written {
  if (node === null) {
    return { kind: "scalar", offset: 0, value: null, spelling: "" };
  }
  const [offset, end] = node.range;
  if (isAlias(node)) {
    return { ...resolve(node.source, offset, expansion), offset };
  }
  const before = expansion.size;
  let written: Written;
  if (isMap(node)) {
    written = collection("map", offset, entriesOf(node, expansion));
  } else if (isSeq(node)) {
    const items = node.items.map((item, index) => [String(index), expand(item, expansion)] as const);
    written = collection("list", offset, new Map(items));
  } else {
    written = scalar(node, expansion);
  }
  if (node.anchor) {
    expansion.anchors.set(node.anchor, { written, size: end - offset + expansion.size - before });
  }
  return written;
}

function scalar({ value, source, type, comment, range }: Scalar.Parsed, expansion: Expansion): Written {
  const { quoted, doubts, isBracketed } = expansion;
  const [offset] = range;
  const text = type === "QUOTE_DOUBLE" ? quoted.get(offset) : undefined;
  if (text !== undefined) {
    return { kind: "scalar", offset, value: text, spelling: text };
  }
  if (isBracketed && type === "PLAIN" && /(^|\s)\/[/*]/.test(source)) {
    throw new TextFault(offset, `With keys that are not in double quotes, a comment starts with #. ${QUOTE_IT}`);
  }
  if (type === "PLAIN" && typeof value === "string" && /^\w/.test(comment ?? "")) {
    doubts.push({ offset, message: `From the # on, this line is a comment. ${QUOTE_IT}` });
  }
  if (type === "PLAIN" && /^(“[^“”]*”|‘[^‘’]*’)$/.test(source)) {
    doubts.push({ offset, message: 'Curly quotes are part of the text. To quote it, use straight ones (")' });
  }
  // JSON has no `.inf` or `.nan`, so they stay as they are spelled.
  const isJson = typeof value !== "number" || Number.isFinite(value);
  return { kind: "scalar", offset, value: isJson ? value : source, spelling: source };
}

function resolve(name: string, offset: number, expansion: Expansion): Written {
  const anchor = expansion.anchors.get(name);
  if (!anchor) {
    throw new TextFault(offset, `No anchor "${name.slice(0, 100)}" is complete before this alias. ${QUOTE_IT}`);
  }
  expansion.size += anchor.size;
  if (expansion.size > limits.yamlAliasBytes) {
    throw new OverLimit(offset, `Its aliases expand past the limit of ${formatBytes(limits.yamlAliasBytes)}`);
  }
  return anchor.written;
}

/** Each entry stands at its key. A map's own keys win over merged ones, and an earlier merge over a later one. */
function entriesOf(map: YAMLMap.Parsed, expansion: Expansion): Parts {
  const own: Parts = new Map();
  const merged: [string, Written][][] = [];
  for (const pair of map.items) {
    const key = expand(pair.key, expansion);
    const value = { ...expand(pair.value, expansion), offset: key.offset };
    if (key.kind !== "scalar") {
      throw new TextFault(key.offset, `A key cannot be a list or a map. ${QUOTE_IT}`);
    }
    const isPlain = isScalar(pair.key) && pair.key.type === "PLAIN";
    // Such a line looks indented, and would be read as an unknown key further out.
    if (isPlain && key.spelling.startsWith("\u00a0")) {
      throw new TextFault(key.offset, NO_BREAK_SPACE);
    }
    if (own.has(key.spelling)) {
      throw givenTwice(key);
    }
    if (isPlain && key.spelling === "<<") {
      merged.push(mergedEntries(value));
    } else {
      own.set(key.spelling, value);
    }
  }
  for (const [key, value] of merged.flat()) {
    own.set(key, own.get(key) ?? value);
  }
  return own;
}

function mergedEntries(value: Written): [string, Written][] {
  return (value.kind === "list" ? [...value.parts.values()] : [value]).flatMap((source) => {
    if (source.kind !== "map") {
      throw new TextFault(source.offset, "Only a map, or a list of maps, can be merged with <<");
    }
    return [...source.parts];
  });
}
