import * as fc from "fast-check";
import { expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { createActor, withDatabase } from "@/lib/testing/database";
import { newId } from "./ids";
import { limits } from "./limits";
import { pageQuery, pageWindow, toPage } from "./pages";

withDatabase();

async function pagesOf(order, limit) {
  const pages = [];
  let cursor: string | undefined;
  do {
    const query = { cursor, limit };
    const page = toPage(await db().user.findMany(pageWindow(query, order, {})), query, (user) => user.id);
    pages.push(page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return pages;
}

test("cursors visit each row once, in the order of creation, with no empty last page", async () => {
  const [a, b, c, d] = (await Promise.all([1, 2, 3, 4].map(() => createActor("viewer")))).map((actor) => actor.id);
  expect(await pagesOf("asc", 2)).toEqual([
    [a, b],
    [c, d],
  ]);
  expect(await pagesOf("desc", 3)).toEqual([[d, c, b], [a]]);
});

test("a limit is read from a query string, within bounds", () => {
  expect(pageQuery.parse({ limit: "7" }).limit).toBe(7);
  for (const limit of ["0", "1.5", "many", "", "0x10", "1e1", true, ["5"], limits.pageSize + 1]) {
    expect(pageQuery.safeParse({ limit }).success).toBe(false);
  }
});

test("a cursor leads on from its row, whatever the id, and the bare id that a person chose is no cursor", async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), (chosen) => {
      for (const id of [chosen, `after.${chosen}`, newId("goal")]) {
        const { next_cursor } = toPage([{ id }, { id: "next" }], { limit: 1 }, (row) => row);
        expect(pageWindow({ cursor: next_cursor, limit: 1 }, "asc", {}).where).toEqual({ id: { gt: id } });
      }
      expect(() => pageWindow({ cursor: chosen, limit: 1 }, "asc", {})).toThrow("cursor: Give the next_cursor");
    }),
  );
});
