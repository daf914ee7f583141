// The yaml package adds to a double-quoted text one character at a time, and V8 keeps some thirty bytes for each step.
// So it is given a long one in pieces, and only a flat copy of each is kept.
import { CST } from "yaml";
import { TextFault } from "./written";

/** A piece never ends within an escape, nor within a run of blanks, which folds as a whole. */
const PIECE = /(?:\\(?:x.{2}|u.{4}|U.{8}|.)|.){1,4096}[ \t\n]*/gs;

/** The text that `lexeme` spells, with its quotes. It stands at `offset`. */
export function readDoubleQuoted(lexeme: string, offset: number): string {
  const pieces = Array.from(lexeme.slice(1, -1).matchAll(PIECE), ({ 0: piece, index }): string => {
    const token = { type: "double-quoted-scalar", offset: offset + index, indent: 0, source: `"${piece}"` } as const;
    const { value } = CST.resolveAsScalar(token, true, (at, _code, message) => {
      throw new TextFault(at, message);
    });
    // This copies it, where structuredClone would give the same string back.
    return JSON.parse(JSON.stringify(value));
  });
  return pieces.join("");
}

/** Costs the package nothing to read, and keeps what it checks: the length, both ends, and whether there is one line. */
export function blankedOut(lexeme: string): string {
  return (lexeme.includes("\n") ? '"\n' : '"').padEnd(lexeme.length - 1) + lexeme.slice(-1);
}
