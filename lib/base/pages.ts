import { z } from "zod";
import { limits } from "./limits";

export const pageQuery = z.strictObject({
  cursor: z.string().optional(),
  limit: z.coerce.number<number>().int().min(1).max(limits.pageSize).default(50),
});

export type PageQuery = z.output<typeof pageQuery>;

export type Page<Item> = { items: Item[]; next_cursor: string | null };

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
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
  const { cursor } = query;
  const after = cursor ? { id: order === "asc" ? { gt: cursor } : { lt: cursor } } : {};
  return { where: { ...filter, ...after }, orderBy: { id: order }, take: query.limit + 1 };
}

export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  query: PageQuery,
  view: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, query.limit);
  const last = rows.length > query.limit ? shown.at(-1) : undefined;
  return { items: shown.map((row) => view(row)), next_cursor: last?.id ?? null };
}
