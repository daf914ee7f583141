import type { Page } from "@/lib/base/pages";

type Cursor = string | undefined;

type Paging<Filter> = {
  input: (cursor: Cursor) => Filter & { cursor: Cursor };
  initialPageParam: Cursor;
  getNextPageParam: (last: Pick<Page<unknown>, "next_cursor">) => Cursor;
};

/** Walks any list by its cursor: `useInfiniteQuery(api.goals.list.infiniteOptions(paged({ status })))`. */
export function paged<Filter extends object>(filter: Filter): Paging<Filter> {
  return {
    input: (cursor) => ({ ...filter, cursor }),
    initialPageParam: undefined,
    getNextPageParam: (last) => last.next_cursor ?? undefined,
  };
}

/** A whole list, for the short ones that fill a picker. */
export async function everyItem<Item>(list: (query: { cursor: Cursor }) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: Cursor;
  do {
    const page = await list({ cursor });
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}
