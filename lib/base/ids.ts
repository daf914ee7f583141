import { monotonicFactory } from "ulid";
import { z } from "zod";
import { singleton } from "./singleton";

/** Ids sort by creation time, so an id is also a cursor. A process's ids never go back, even if its clock does. */
export function newId(prefix: string): string {
  const nextUlid = singleton("ids", monotonicFactory);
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
