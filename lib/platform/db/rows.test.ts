import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withDatabase } from "@/lib/testing/database";
import { db } from "./connection";
import { addToRows, deleteRows, findRow, findRows, insertRow, insertRows, updateRow, updateRows } from "./rows";
import { transact } from "./transact";

withDatabase();

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom("2030-01-02", "a'b\0c", "?", "$1", "\uFFFF0", "7"),
);
const date = fc.date({ min: new Date(0), max: new Date("2200-01-01"), noInvalidDate: true });
const run = fc.record({
  status: fc.constantFrom("queued", "failed"),
  role: fc.constant("worker"),
  agentId: text,
  revision: text,
  startedById: text,
  input: text,
  allowance: text,
  output: fc.option(text),
  paused: fc.boolean(),
  workedMs: fc.nat(),
  createdAt: date,
  finishedAt: fc.option(date),
});

test("a row is written, matched and read just as Prisma's client does it", async () => {
  const agrees = async (values, change) => {
    const [ours, theirs] = await transact(async (tx) => {
      await tx.run.deleteMany();
      return [
        await insertRow(tx, "Run", { id: "a", ...values }),
        await tx.run.create({ data: { id: "b", ...values } }),
      ];
    });
    expect(ours).toEqual({ ...theirs, id: "a" });
    expect(await db().run.findMany({ where: values, orderBy: { id: "asc" } })).toEqual([ours, theirs]);
    expect(await findRows(db(), "Run", values, { orderBy: "id" })).toEqual([ours, theirs]);

    const changed = await transact((tx) => updateRow(tx, "Run", { id: "a" }, { ...change, error: undefined }));
    expect(changed).toEqual({ ...ours, ...change });
    expect(await db().run.findMany({ orderBy: { id: "asc" } })).toEqual([changed, theirs]);
  };
  await fc.assert(fc.property(run, run, agrees), { numRuns: 50 });
});

test("any number of rows are stored, and then found by a list and deleted", async () => {
  const job = { kind: "kind", queue: null, payload: "", runAt: new Date(), attempts: 3, error: null, failedAt: null };
  const jobs = Array.from({ length: 5001 }, (_, index) => ({ id: String(index).padStart(4, "0"), ...job }));
  await transact(async (tx) => {
    await insertRows(tx, "Job", []);
    await insertRows(tx, "Job", jobs);
  });
  expect(await db().job.findMany({ orderBy: { id: "asc" } })).toEqual(jobs);
  const firstTwo = { columns: ["id"], orderBy: "id", take: 2 };
  expect(await findRows(db(), "Job", { id: ["0009", "0003", "0005"] }, firstTwo)).toEqual([
    { id: "0003" },
    { id: "0005" },
  ]);
  expect(await findRow(db(), "Job", { id: [] })).toBeNull();
  expect(await transact((tx) => deleteRows(tx, "Job", { id: "0007" }))).toEqual([jobs[7]]);
  expect(await db().job.count()).toBe(5000);
});

test("sums stay exact in 64 bits", async () => {
  const large = 2n ** 61n + 1n;
  const row = { id: "a", spentMicros: large, reservedMicros: 0n, spentTokens: 1n, reservedTokens: 0n, unknownCalls: 1 };
  await transact((tx) => addToRows(tx, "Ledger", ["id"], [row]));
  const sum = { ...row, spentMicros: 2n * large, spentTokens: 2n, unknownCalls: 2 };
  expect(await transact((tx) => addToRows(tx, "Ledger", ["id"], [row]))).toEqual([sum]);
  expect(
    await transact((tx) => updateRows(tx, "Ledger", { id: ["a", "b"] }, { spentMicros: { increment: -1n } })),
  ).toBe(1);
  expect(await db().ledger.findMany()).toEqual([{ ...sum, spentMicros: 2n * large - 1n }]);
});

test("a transaction takes its rows with it when it fails, and takes no statement once it has ended", async () => {
  const setting = { key: "undone", value: "1" };
  const failing = async (tx) => {
    await insertRows(tx, "Setting", [setting]);
    throw new Error("Failed");
  };
  await expect(transact(failing)).rejects.toThrow("Failed");
  const { ended } = await transact(async (tx) => ({ ended: tx }));
  await expect(insertRows(ended, "Setting", [setting])).rejects.toThrow("has ended");
  await expect(insertRows(db(), "Setting", [setting])).rejects.toThrow();
  expect(await findRow(db(), "Setting", { key: "undone" })).toBeNull();
});
