// A list's own cursor is only a position, such as an id or a count, which another list would take for one of its own.
// So over REST and MCP it goes out behind a mark of its list, and must come back with that mark.
import type { AnyProcedure } from "@orpc/server";
import { z } from "zod";
import { badCursor } from "@/lib/base/pages";
import { sha256 } from "@/lib/platform/secrets";

const MARK_CHARS = 8;

/** Here a cursor is the `seq` of an event, which a caller may take from any event, and give to either. */
const UNMARKED = ["/goals/{id}/events", "/goals/{id}/stream"];

const query = z.looseObject({ cursor: z.string().optional() });

const page = z.looseObject({ next_cursor: z.string() });

/** Filters are no part of a list's address, so a cursor outlasts a change to them. */
export function markOf(route: string, fields: Record<string, unknown>): string {
  const address = route.replace(/\{(\w+)\}/g, (_, name: string) => String(fields[name]));
  return `${sha256(address).slice(0, MARK_CHARS)}.`;
}

export async function withMarkedCursors(
  procedure: AnyProcedure,
  input: unknown,
  call: (input: unknown) => Promise<unknown>,
): Promise<unknown> {
  const { method, path = "" } = procedure["~orpc"].route;
  const given = method === "GET" && !UNMARKED.includes(path) ? query.safeParse(input ?? {}).data : undefined;
  if (!given) {
    return call(input);
  }
  const mark = markOf(path, given);
  if (given.cursor && !(given.cursor.startsWith(mark) && given.cursor !== mark)) {
    throw badCursor();
  }
  const output = await call(given.cursor ? { ...given, cursor: given.cursor.slice(mark.length) } : input);
  return page.validate(output) ? { ...output, next_cursor: mark + output.next_cursor } : output;
}
