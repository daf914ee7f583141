import { expect, test } from "vitest";
import { withDatabase } from "@/lib/testing/database";
import { db } from "./connection";
import { insertRows } from "./insert-rows";
import { transact } from "./transact";

withDatabase();

test("rows are stored as Prisma stores them, however many there are", async () => {
  const runAt = new Date("2030-01-02T03:04:05.678Z");
  const job = { kind: "a'b\0c", queue: null, payload: "2030-01-02", runAt, attempts: 3, error: "?", failedAt: null };
  const jobs = Array.from({ length: 5001 }, (_, index) => ({ id: String(index).padStart(4, "0"), ...job }));
  const reservation = { id: "r", runId: "run", ledgers: "[]", micros: 2n ** 62n + 1n, tokens: 0n };
  await transact(async (tx) => {
    await insertRows(tx, "Job", []);
    await insertRows(tx, "Job", jobs);
    await insertRows(tx, "Reservation", [reservation]);
  });
  expect(await db().job.findMany({ where: { runAt }, orderBy: { id: "asc" } })).toEqual(jobs);
  expect(await db().reservation.findMany()).toEqual([reservation]);
});
