import { call } from "@orpc/server";
import { expect, test } from "vitest";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { createActor, withDatabase } from "@/lib/testing/database";
import { operation } from "./operation";

withDatabase();

async function eventsAfter(handler) {
  const actor = await createActor("admin");
  const write = operation("read", { method: "POST", path: "/things/{id}", summary: "Write" }).handler(handler);
  await call(write, { id: "thing" }, { context: { actor } }).catch(() => {});
  return (await db().event.findMany({ where: { actorId: actor.id } })).map(({ type }) => type);
}

test("a write is audited in its own transaction, so a call that dies after it leaves its event", async () => {
  const types = await eventsAfter(async () => {
    await transact((tx) => tx.setting.create({ data: { key: "thing", value: "1" } }));
    throw new Error("Killed.");
  });
  expect(types).toEqual(["operation.called"]);
});

test("a write that tells of itself is not told twice", async () => {
  const types = await eventsAfter(({ context }) =>
    transact(async (tx) => recordChange(tx, context.actor, { kind: "settings", id: "thing", action: "updated" })),
  );
  expect(types).toEqual(["record.changed"]);
});

test("a refused write leaves no event", async () => {
  const types = await eventsAfter(() => transact(() => Promise.reject(new ReinsError("conflict", "No."))));
  expect(types).toEqual([]);
});
