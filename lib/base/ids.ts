import { monotonicFactory } from "ulid";
import { z } from "zod";
import { singleton } from "./singleton";

/** The library's own source asks the system for one byte at a time, which costs more than the rest of an id. */
function* randomFractions(): Generator<number, never> {
  for (;;) {
    for (const byte of crypto.getRandomValues(new Uint8Array(1024))) {
      yield byte / 256;
    }
  }
}

function ulids(): () => string {
  const fractions = randomFractions();
  return monotonicFactory(() => fractions.next().value);
}

/** Ids sort by creation time, so an id is also a cursor. A process's ids never go back, even if its clock does. */
export function newId(prefix: string): string {
  const nextUlid = singleton("ids", ulids);
  return `${prefix}_${nextUlid().toLowerCase()}`;
}

/** An id that a person chooses. It is safe in a URL, a path and a git ref. */
export const slug = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/,
    "Use up to 64 letters, digits, hyphens and underscores, starting with a letter or digit",
  );

export const commitId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "Give the full commit hash, in lower case");

export const byId = z.strictObject({ id: z.string() });

export const optionalId = z.string().optional();
