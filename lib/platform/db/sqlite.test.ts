import { afterAll, beforeAll, expect, test } from "vitest";
import { closeDatabase, connections, openDatabase } from "./connection";

beforeAll(() => openDatabase());
afterAll(closeDatabase);

test("commits are synced to disk", async () => {
  const [{ synchronous }] = await connections().writer.$queryRaw`PRAGMA synchronous`;
  expect(Number(synchronous)).toBe(2);
});

test("a data folder has one server at a time", async () => {
  await expect(openDatabase()).rejects.toThrow("Another Reins server");
});
