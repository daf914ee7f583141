import { limits } from "./limits";
import type { Page } from "./pages";

type PageRequest = { cursor: string | undefined; limit: number };

/** Every item of a list, from `cursor` on. */
export async function readPages<Item>(
  read: (request: PageRequest) => Promise<Page<Item>>,
  cursor?: string,
): Promise<Item[]> {
  const items: Item[] = [];
  let next = cursor;
  do {
    const page = await read({ cursor: next, limit: limits.pageSize });
    items.push(...page.items);
    next = page.next_cursor ?? undefined;
  } while (next !== undefined);
  return items;
}
