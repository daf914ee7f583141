import { type Change, diffLines } from "diff";
import { MOST_EDITS } from "@/lib/base/hunks-between";

/** Marks are only an aid, so a comparison that would hold up the page is given up. */
function compare(from: string, to: string): Change[] {
  return diffLines(from, to, { maxEditLength: MOST_EDITS }) ?? [];
}

/** The numbers of the lines of `to` that `from` lacks. */
export function newLines(from: string, to: string): number[] {
  let next = 1;
  return compare(from, to)
    .filter(({ removed }) => !removed)
    .flatMap(({ added, count }) => {
      const first = next;
      next += count;
      return added ? Array.from({ length: count }, (_, index) => first + index) : [];
    });
}

/** Where a line of `from` is in `to`, or would be if `to` had it. */
export function followLine(from: string, to: string, line: number): number {
  let [inFrom, inTo] = [1, 1];
  for (const { added, removed, count } of compare(from, to)) {
    if (!added && line < inFrom + count) {
      return removed ? inTo : inTo + line - inFrom;
    }
    inFrom += added ? 0 : count;
    inTo += removed ? 0 : count;
  }
  return inTo + line - inFrom;
}
