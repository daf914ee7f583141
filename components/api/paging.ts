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
