import { expect, onTestFinished, test } from "vitest";
import { createActor, withDatabase } from "@/lib/testing/database";
import { transact } from "../db/transact";
import { rememberSecret } from "../masking";
import { subscribe } from "./bus";
import { append, readEvents } from "./log";

withDatabase();

const created = (title) => ({ type: "goal.created", data: { title } });

function record(place, ...titles) {
  return transact(async (tx) => {
    for (const title of titles) {
      append(tx, place, created(title));
    }
    if (titles.includes("undone")) {
      throw new Error("Undone");
    }
  });
}

test("a stream is numbered without gaps, whatever rolls back or goes to other streams", async () => {
  await Promise.allSettled([
    record({ stream: "one" }, "a", "b"),
    record({ stream: "one" }, "undone"),
    record({ stream: "two" }, "x"),
    record({ stream: "one" }, "c"),
  ]);
  const numbered = async (after, take) =>
    (await readEvents("one", after, take)).map((event) => `${event.seq}${event.data.title}`);
  expect(await numbered(0, 10)).toEqual(["1a", "2b", "3c"]);
  expect(await numbered(1, 1)).toEqual(["2b"]);
});

test("an event names its actor, keeps odd text and holds no secret", async () => {
  const actor = await createActor("member");
  rememberSecret("sk-very-secret");
  await record({ stream: "three", by: actor }, "a\0b sk-very-secret");
  expect(await readEvents("three", 0, 10)).toMatchObject([
    { actor: { id: actor.id, name: actor.name }, data: { title: "a\0b [masked]" } },
  ]);
});

test("listeners hear of each commit once, even when one of them throws", async () => {
  const heard = [];
  const leaveBroken = subscribe(() => {
    throw new Error("Broken listener");
  });
  onTestFinished(leaveBroken);
  const leave = subscribe((notice) => heard.push(notice));
  await record({ stream: "four" }, "a", "b");
  await expect(record({ stream: "four" }, "undone")).rejects.toThrow("Undone");
  leave();
  await record({ stream: "four" }, "c");
  expect(heard).toEqual([{ kind: "appended", stream: "four", types: ["goal.created"] }]);
});
