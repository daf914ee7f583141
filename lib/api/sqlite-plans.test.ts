import Database from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { dataPath } from "@/lib/platform/config";
import { DATABASE_FILE } from "@/lib/platform/db/sqlite";
import { reins, withRuntime } from "@/lib/testing/runtime";

withRuntime();

/** The plan of the first query that `read` makes of `table`. */
async function planOf(table, read) {
  const database = new Database(dataPath(DATABASE_FILE), { readonly: true });
  const all = vi.spyOn(Object.getPrototypeOf(database.prepare("SELECT 1")), "all");
  await read();
  const queries = all.mock.contexts.map(({ source }, index) => ({ source, values: all.mock.calls[index][0] }));
  all.mockRestore();
  const { source, values } = queries.find((query) => query.source.includes(`FROM \`main\`.\`${table}\``));
  const plan = database.prepare(`EXPLAIN QUERY PLAN ${source}`).all(values);
  database.close();
  return plan.map(({ detail }) => detail);
}

test("under any filter, a page of the audit is read from an index in its own order", async () => {
  const filters = { actor_id: "user_1", via: "mcp", kind: "agent.frozen", goal_id: "goal_1", since: "2027-01-01" };
  for (const filter of [{}, filters, ...Object.entries(filters).map(([name, value]) => ({ [name]: value }))]) {
    const plan = await planOf("Event", () => reins.audit.list({ ...filter, cursor: "1800000000000.goal_1.5" }));
    expect(plan).toEqual([expect.stringMatching(/^SEARCH .* USING INDEX .*createdAt<\?/)]);
  }
});

test("a list starts from the narrowest of its filters, and sorts nothing", async () => {
  const cases = [
    ["Run", reins.runs, { goal_id: "g", agent_id: "a", status: "succeeded" }, "goalId=?"],
    ["Run", reins.runs, { unit_id: "u", status: "succeeded" }, "unitId=?"],
    ["Run", reins.runs, { agent_id: "a", status: "failed" }, "agentId=? AND status=?"],
    ["Goal", reins.goals, { project_id: "p", status: "running" }, "projectId=? AND status=?"],
    ["Proposal", reins.proposals, { project_id: "p" }, "projectId=?"],
    ["Proposal", reins.proposals, { goal_id: "g", status: "applied" }, "goalId=?"],
    ["Proof", reins.proofs, { goal_id: "g", simulation: false }, "goalId=?"],
    ["Conflict", reins.conflicts, { project_id: "p", status: "open" }, "projectId=? AND status=?"],
    ["Change", reins.changes, { status: "undone" }, "status=?"],
    ["Event", reins.audit, { actor_id: "u", via: "mcp" }, "actorId=? AND via=?"],
  ];
  for (const [table, records, filter, start] of cases) {
    expect(await planOf(table, () => records.list(filter))).toEqual([expect.stringContaining(`(${start})`)]);
  }
});

test("proofs are filtered and searched without a look at their rows", async () => {
  const filters = [{}, { agent_id: "a" }, { outcome: "failed" }, { verification: "failed", simulation: true }];
  for (const filter of filters) {
    const [listing] = await planOf("Proof", () => reins.proofs.list(filter));
    expect(listing).toMatch(/COVERING INDEX .*outcome=\? AND verification=\? AND simulation=\?/);
    const searching = await planOf("Proof", () => reins.proofs.list({ ...filter, q: "refund" }));
    expect(searching).toEqual([expect.stringMatching(/COVERING INDEX .*searchText/)]);
  }
});
