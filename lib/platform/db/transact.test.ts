import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { withDatabase } from "@/lib/testing/database";
import { db } from "./connection";
import { readSetting, writeSetting } from "./stored";
import { post, transact } from "./transact";

withDatabase();

const read = (key, reader = db()) => readSetting(reader, key, z.number());
const newOutbox = () => ({ name: "Letters", write: vi.fn(), committed: vi.fn() });

test("parallel transactions lose no update, and a failed one takes only its own with it", async () => {
  const add = (fails) =>
    transact(async (tx) => {
      await writeSetting(tx, "count", ((await read("count", tx)) ?? 0) + 1);
      if (fails) {
        throw new Error("Undone");
      }
    });
  await Promise.allSettled(Array.from({ length: 40 }, (_, index) => add(index % 4 === 0)));
  expect(await read("count")).toBe(30);
});

test("a reader never sees an open transaction, and cannot write", async () => {
  const seenOutside = await transact(async (tx) => {
    await writeSetting(tx, "draft", 1);
    return read("draft");
  });
  expect(seenOutside).toBeUndefined();
  await expect(writeSetting(db(), "draft", 2)).rejects.toThrow(/read-?only/);
  expect(await read("draft")).toBe(1);
});

test("nesting throws rather than deadlocks", async () => {
  await expect(transact(() => transact(async () => 1))).rejects.toThrow("do not nest");
});

test("an outbox is written in one go, and announced only on commit", async () => {
  const [kept, undone] = [newOutbox(), newOutbox()];
  await transact(async (tx) => {
    post(tx, kept, "a");
    post(tx, kept, "b");
  });
  const failing = transact(async (tx) => {
    post(tx, undone, "c");
    throw new Error("Undone");
  });
  await expect(failing).rejects.toThrow("Undone");
  expect(kept.write).toHaveBeenCalledOnce();
  expect(kept.committed.mock.calls).toEqual([[["a", "b"]]]);
  expect(undone.committed).not.toHaveBeenCalled();
});

test("transactions that wait together share a commit, without the work or the letters of those that fail", async () => {
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const outbox = newOutbox();
  const send = async (key, fails = false) => {
    await transact(async (tx) => {
      post(tx, outbox, key);
      await writeSetting(tx, key, 1);
      if (fails) {
        await tx.setting.create({ data: { key, value: "2" } });
      }
    });
    return read(key);
  };
  const results = await Promise.allSettled([send("a", true), send("b"), send("c", true), send("d", true), send("e")]);
  expect(results.map(({ value, reason }) => value ?? reason.code)).toEqual(["P2002", 1, "P2002", "P2002", 1]);
  expect(await db().setting.count({ where: { key: { in: ["a", "c", "d"] } } })).toBe(0);
  expect(outbox.committed.mock.calls).toEqual([[["b", "e"]]]);
});

test("when a commit fails, nobody in it hears of success, and the next one works", async () => {
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const outbox = { ...newOutbox(), write: () => Promise.reject(new Error("Disk full")) };
  const results = await Promise.allSettled([
    transact((tx) => writeSetting(tx, "lost", 1)),
    transact(async (tx) => post(tx, outbox, "a")),
  ]);
  expect(results.map(({ reason }) => reason.message)).toEqual(["Disk full", "Disk full"]);
  expect(await transact((tx) => read("lost", tx))).toBeUndefined();
  expect(outbox.committed).not.toHaveBeenCalled();
});

test("posting to a finished transaction throws rather than loses the item", async () => {
  let finished: unknown;
  await transact(async (tx) => {
    finished = tx;
  });
  expect(() => post(finished, newOutbox(), "late")).toThrow("inside a transaction");
});
