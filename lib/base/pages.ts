import { z } from "zod";
import { ReinsError } from "./errors";
import { limits } from "./limits";

/** A whole number, as itself or as a query spells it. Coercion would take "" for 0, true for 1 and "0x10" for 16. */
export function queryInteger(
  min: number,
  max: number,
  error = `Give a whole number from ${min} to ${max}`,
): z.ZodType<number, number> {
  return z.preprocess(
    (given: number) => (typeof given === "string" && /^\s*\d+\s*$/.test(given) ? Number(given) : given),
    z.int({ error, abort: true }).min(min, error).max(max, error),
  );
}

export const pageQuery = z.strictObject({
  cursor: z.string().optional(),
  limit: queryInteger(1, limits.pageSize).default(50),
});

export type PageQuery = z.output<typeof pageQuery>;

export type Page<Item> = { items: Item[]; next_cursor: string | null };

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

const GENERATED_ID = /^[a-z]+_[0-9a-z]{26}$/;

/** Any word could be an id that a person chose, so a cursor that holds one is marked. */
const CHOSEN = "after.";

export function badCursor(): ReinsError {
  return new ReinsError("invalid_input", "cursor: Give the next_cursor of the page before, or leave this out.");
}

function cursorAfter(id: string): string {
  return GENERATED_ID.test(id) ? id : CHOSEN + id;
}

function idIn(cursor: string): string {
  const id = cursor.startsWith(CHOSEN) ? cursor.slice(CHOSEN.length) : cursor;
  if (id === "" || cursorAfter(id) !== cursor) {
    throw badCursor();
  }
  return id;
}

type Window<Filter> = {
  where: Filter & { id?: { gt: string } | { lt: string } };
  orderBy: { id: "asc" | "desc" };
  take: number;
};

/** Query arguments for one page by id, with one row more, which tells `toPage` that another page follows. */
export function pageWindow<Filter extends object>(
  query: PageQuery,
  order: "asc" | "desc",
  filter: Filter,
): Window<Filter> {
  const last = query.cursor ? idIn(query.cursor) : undefined;
  const after = last ? { id: order === "asc" ? { gt: last } : { lt: last } } : {};
  return { where: { ...filter, ...after }, orderBy: { id: order }, take: query.limit + 1 };
}

export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  query: PageQuery,
  view: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, query.limit);
  const last = rows.length > query.limit ? shown.at(-1) : undefined;
  return { items: shown.map((row) => view(row)), next_cursor: last ? cursorAfter(last.id) : null };
}
