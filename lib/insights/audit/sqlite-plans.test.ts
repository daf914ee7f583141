import Database from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { dataPath } from "@/lib/platform/config";
import { DATABASE_FILE } from "@/lib/platform/db/sqlite";
import { reins, withRuntime } from "@/lib/testing/runtime";

withRuntime();

test("under any filter, a page is read from an index in its own order", async () => {
  const database = new Database(dataPath(DATABASE_FILE), { readonly: true });
  const all = vi.spyOn(Object.getPrototypeOf(database.prepare("SELECT 1")), "all");
  const filters = { actor_id: "user_1", via: "mcp", kind: "agent.frozen", goal_id: "goal_1", since: "2027-01-01" };
  for (const filter of [{}, filters, ...Object.entries(filters).map(([name, value]) => ({ [name]: value }))]) {
    await reins.audit.list({ ...filter, cursor: "1800000000000.goal_1.5" });
  }
  const queries = all.mock.contexts.map(({ source }, index) => ({ source, values: all.mock.calls[index][0] }));
  all.mockRestore();
  const reads = queries.filter(({ source }) => source.includes("FROM `main`.`Event`"));
  expect(reads).toHaveLength(7);
  for (const { source, values } of reads) {
    const plan = database.prepare(`EXPLAIN QUERY PLAN ${source}`).all(values);
    expect(plan.map(({ detail }) => detail)).toEqual([expect.stringMatching(/^SEARCH .* USING INDEX .*createdAt<\?/)]);
  }
  database.close();
});
