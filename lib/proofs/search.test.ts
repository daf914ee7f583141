import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { indexProofText } from "@/lib/platform/db/proof-text";
import { withDatabase } from "@/lib/testing/database";
import { prove } from "@/lib/testing/proofs";
import { listProofs } from "./read-proofs";
import { searchForm } from "./search-text";

withDatabase();

/** Other scripts, cases that fold oddly, and what means something to LIKE or to the index's own queries. */
const WORDS = [
  ...'Refund ab abc İ ß ΟΔΟΣ 退款申请 возврат 👩‍💻 e\u0301 " % _ \\ * ^ : ( NOT OR \0 \u0001'.split(" "),
  " ",
];

const agent = fc.constantFrom("writer", "Night-Owl");
const input = fc.array(fc.constantFrom(...WORDS), { minLength: 3, maxLength: 10 }).map((words) => words.join(""));
const facts = fc.record({
  input,
  agentId: agent,
  goalId: fc.constantFrom(null, "goal_1"),
  simulation: fc.boolean(),
  ending: fc.constantFrom("completed", "failed"),
});

let proofs = [];

// More than one batch is indexed, and the newest proofs are not.
beforeAll(async () => {
  const all = await fc.sample(facts, 150);
  await Promise.all(all.slice(0, 120).map(prove));
  await indexProofText(new AbortController().signal);
  await Promise.all(all.slice(120).map(prove));
  proofs = await db().proof.findMany({ orderBy: { seq: "desc" } });
});

async function everyPage(query) {
  const { items, next_cursor: cursor } = await listProofs(query);
  return [...items.map(({ run_id }) => run_id), ...(cursor ? await everyPage({ ...query, cursor }) : [])];
}

test("a search finds just the proofs that hold its text and pass its filters, newest first", async () => {
  const part = fc
    .tuple(input, fc.nat(3), fc.integer({ min: 1, max: 7 }))
    .map(([text, start, length]) => [...text].slice(start, start + length).join(""));
  const optional = {
    agent_id: agent,
    goal_id: fc.constant("goal_1"),
    outcome: fc.constantFrom("succeeded", "failed"),
    verification: fc.constantFrom("unverified", "failed"),
    simulation: fc.boolean(),
  };
  const filters = fc
    .subarray(Object.entries(optional), { maxLength: 2 })
    .chain((some) => fc.record(Object.fromEntries(some)));
  await fc.assert(
    fc.asyncProperty(part, filters, fc.constantFrom(7, 50), async (q, filter, limit) => {
      const expected = proofs.filter((proof) => {
        const shown = { ...proof, agent_id: proof.agentId, goal_id: proof.goalId };
        const passes = Object.entries(filter).every(([name, value]) => shown[name] === value);
        return passes && proof.searchText.includes(searchForm(q));
      });
      expect(await everyPage({ ...filter, q, limit })).toEqual(expected.map(({ runId }) => runId));
    }),
    { numRuns: 150 },
  );
});

test("pages cross from the newest proofs to the indexed ones with none lost or repeated", async () => {
  expect(await everyPage({ q: "run_", limit: 10 })).toEqual(proofs.map(({ runId }) => runId));
});
