export type Claim = { summary: string; confidence: number | null };

export const CONFIDENCE_REQUEST =
  'A person will compare your work with other attempts. End your last reply with the line "Confidence: N%", saying how sure you are that it is right.';

/** Markdown's marks may stand anywhere among its words. */
const STATEMENT =
  /confidence[\s*_`:=≈~–—]{0,12}(?:(?:is|of|about|level)[\s*_`:~]{1,8}){0,2}(\d{1,3}(?:\.\d{1,4})?) ?%/gi;

/**
 * The last percentage that a reply gives as its confidence. A line that says nothing else is left out of the summary.
 * It is only ever shown, so a misreading routes nothing.
 */
export function readClaim(reply: string): Claim {
  const statement = [...reply.matchAll(STATEMENT)].at(-1);
  const confidence = Number(statement?.[1]);
  if (!statement || confidence > 100) {
    return { summary: reply.trim(), confidence: null };
  }
  const before = reply.slice(0, statement.index).split("\n");
  const after = reply.slice(statement.index + statement[0].length).split("\n");
  const standsAlone = !/[\p{L}\p{N}]/u.test(`${before.pop()}${after.shift()}`);
  return { summary: (standsAlone ? [...before, ...after].join("\n") : reply).trim(), confidence };
}

/** The confidence that Reins asked for is only to compare forks by, and is no part of a result or a commit. */
export function resultOf({ input, output }: { input: string; output: string | null }): string | null {
  return output !== null && input.endsWith(CONFIDENCE_REQUEST) ? readClaim(output).summary : output;
}
