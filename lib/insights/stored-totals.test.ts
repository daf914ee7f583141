import * as fc from "fast-check";
import { encodeTime } from "ulid";
import { expect, test, vi } from "vitest";
import { DAY_MS } from "@/lib/base/time-units";
import { ledgers } from "@/lib/models/budget/ledgers";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { withDatabase } from "@/lib/testing/database";
import { readInsights } from "./read-insights";
import { storeTotals } from "./stored-totals";
import { Totals } from "./totals";

withDatabase();

/** Days are numbered from here, so day 2 is the first of a month, and day 4 is not over. */
const FIRST_MS = Date.parse("2024-02-28");
const NOW = new Date(FIRST_MS + 4.5 * DAY_MS);
const MONTH_AND_MORE = { days: 40, until: "2024-03-03", by: "revision" };

const store = () => storeTotals(NOW, new AbortController().signal);
const timeOf = (day) => new Date(FIRST_MS + day * DAY_MS);
const idOf = (prefix, day) => `${prefix}_${encodeTime(timeOf(day).getTime()).toLowerCase()}${"0".repeat(16)}`;
const blank = (...columns) => Object.fromEntries(columns.map((column) => [column, ""]));
const made = (prefix, day, rest) => {
  const id = idOf(prefix, day);
  return { where: { id }, create: { id, createdAt: timeOf(day), ...rest }, update: {} };
};

/** A record is named by the time of its making, in days. */
const changes = {
  run: (tx, day, agentId = "a", simulation = false) => {
    const rest = { status: "running", role: "worker", ...blank("startedById", "input", "allowance") };
    return tx.run.upsert(made("run", day, { agentId, revision: `r${Math.floor(day) % 2}`, simulation, ...rest }));
  },
  fail: (tx, day, failure) => tx.run.updateMany({ where: { id: idOf("run", day) }, data: { failure } }),
  spend: (tx, day, change) => {
    const id = ledgers.run(idOf("run", day));
    return tx.ledger.upsert({ where: { id }, create: { id, ...change }, update: change });
  },
  propose: (tx, day, runDays, status, unitId = "u") => {
    const runIds = JSON.stringify(runDays.map((one) => idOf("run", one)));
    const rest = blank("projectId", "goalId", "title", "summary", "baseCommit", "commit", "excerpt", "files", "flags");
    const place = { gate: "workspace", branch: "target", scripted: false, fileCount: 0, evidence: "" };
    return tx.proposal.upsert(made("proposal", day, { status, unitId, runIds, ...place, ...rest }));
  },
  move: (tx, day, status) => tx.proposal.updateMany({ where: { id: idOf("proposal", day) }, data: { status } }),
  review: async (tx, day, verdict, later) => {
    const proposalId = idOf("proposal", day);
    if (await tx.proposal.count({ where: { id: proposalId } })) {
      await tx.review.upsert(
        made("review", day + later, { proposalId, verdict, ...blank("userId", "author", "comments") }),
      );
    }
  },
  dropProposal: (tx, day) => tx.proposal.deleteMany({ where: { id: idOf("proposal", day) } }),
  ask: (tx, day, status = "open") => {
    const asker = { runId: idOf("run", day), askerId: idOf("run", day), ...blank("key", "text") };
    return tx.question.upsert({ ...made("question", day, { status, kind: "question", ...asker }), update: { status } });
  },
  answer: async (tx, day, later) => {
    const [{ id }, stream] = [await changes.ask(tx, day, "answered"), idOf("run", day)];
    const said = { type: "question.answered", via: "web", data: JSON.stringify({ question_id: id }) };
    const seq = await tx.event.count();
    await tx.event.create({ data: { stream, seq, createdAt: new Date(timeOf(day + later).getTime() + seq), ...said } });
  },
  dropQuestion: (tx, day) => tx.question.deleteMany({ where: { id: idOf("question", day) } }),
};

function apply(...steps) {
  return transact(async (tx) => {
    for (const [name, ...values] of steps) {
      await changes[name](tx, ...values);
    }
  });
}

async function storeHistory(steps) {
  await transact(async (tx) => {
    for (const table of [tx.proposal, tx.question, tx.event, tx.ledger, tx.run, tx.spanTotals]) {
      await table.deleteMany();
    }
  });
  await apply(...steps);
  await store();
}

async function countedFromRows(query) {
  await transact((tx) => tx.spanTotals.deleteMany());
  return readInsights(query);
}

const HISTORY = [
  ["run", 0],
  ["run", 1],
  ["run", 2],
  ["spend", 1, { spentMicros: 5 }],
  ["propose", 1, [0], "applied"],
  ["propose", 2, [1, 2], "rejected"],
  ["review", 2, "reject", 1],
  ["answer", 0, 1],
  ["ask", 1],
];

test("each past day and month is stored, and is then not counted again", async () => {
  await storeHistory(HISTORY);
  const rows = await db().spanTotals.findMany({ orderBy: [{ before: "asc" }, { since: "desc" }] });
  expect(rows.map(({ unit }) => unit)).toEqual(["day", "day", "month", "day", "day"]);
  const add = vi.spyOn(Totals.prototype, "add");
  expect((await readInsights(MONTH_AND_MORE)).total).toMatchObject({ runs: 3, landed: 1, waits: { count: 2 } });
  expect(add).not.toHaveBeenCalled();
  add.mockRestore();

  await apply(["run", 4], ["fail", 2, "model"]);
  expect(await db().spanTotals.findMany()).toEqual(expect.arrayContaining(rows.toSpliced(3, 1)));
});

test.each([
  ["run", 0.5],
  ["fail", 0, "model"],
  ["spend", 0, { spentMicros: 7 }],
  ["spend", 1, { spentMicros: 7 }],
  ["spend", 1, { unknownCalls: 1 }],
  ["propose", 0, [0], "pending"],
  ["move", 1, "reverted"],
  ["review", 1, "approve", 3],
  ["dropProposal", 1],
  ["answer", 1, 3],
  ["answer", 2, 3],
  ["dropQuestion", 0],
])("a late change shows at once: %s %j %j", async (...change) => {
  await storeHistory(HISTORY);
  const before = await readInsights(MONTH_AND_MORE);
  await apply(change);
  const after = await readInsights(MONTH_AND_MORE);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await countedFromRows(MONTH_AND_MORE));
});

test("totals that changed while they were counted are not stored", async () => {
  await storeHistory([]);
  await apply(["run", 0]);
  let change = Promise.resolve();
  const counted = vi.spyOn(Totals.prototype, "summary").mockImplementationOnce(function () {
    // Transactions run in the order asked for, so this one comes before the one that stores the totals.
    change = apply(["fail", 0, "model"]);
    return this.summary();
  });
  await store();
  await change;
  counted.mockRestore();
  expect((await readInsights(MONTH_AND_MORE)).total.failures).toEqual([{ cause: "model", count: 1 }]);
});

test("after any changes, the figures are those that the rows give", async () => {
  const day = fc.constantFrom(0, 1, 2 - 1 / DAY_MS, 2, 3.5, 4);
  const status = fc.constantFrom("pending", "applied", "reverted", "rejected", "checks_failed");
  const step = (name, ...values) => fc.tuple(fc.constant(name), day, ...values);
  const run = step("run", fc.constantFrom("a", "b"), fc.constantFrom(false, false, true));
  const change = fc.oneof(
    run,
    step("fail", fc.constantFrom("model", "budget")),
    step("spend", fc.record({ spentMicros: fc.nat(), unknownCalls: fc.constantFrom(0, 0, 1) })),
    step("propose", fc.array(day, { minLength: 1, maxLength: 3 }), status, fc.constantFrom("u", "v")),
    step("move", status),
    step("review", fc.constantFrom("approve", "reject"), fc.nat(9)),
    step("dropProposal"),
    step("ask"),
    step("answer", fc.nat(9)),
    step("dropQuestion"),
  );
  const some = (steps, minLength) => fc.array(steps, { minLength, maxLength: minLength * 3 });
  const query = fc.record({
    days: fc.constantFrom(2, 4, 40, 366),
    until: fc.constantFrom("2024-02-29", "2024-03-01", "2024-03-03"),
    by: fc.constantFrom("agent", "revision", "model"),
  });
  await fc.assert(
    fc.asyncProperty(some(run, 4), some(change, 12), some(change, 1), query, async (runs, early, late, asked) => {
      await storeHistory([...runs, ...early]);
      await apply(...late);
      const atOnce = await readInsights(asked);
      await store();
      const storedAgain = await readInsights(asked);
      const counted = await countedFromRows(asked);
      expect([atOnce, storedAgain]).toEqual([counted, counted]);
    }),
    { numRuns: 15 },
  );
});
