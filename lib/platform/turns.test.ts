import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { inTurn } from "./turns";

test("work under one key runs in order, and goes on after a failure", async () => {
  const seen = [];
  const work = (name) => async () => {
    seen.push(`${name} starts`);
    await setImmediate();
    seen.push(`${name} ends`);
    throw new Error(name);
  };
  const results = await Promise.allSettled([inTurn("key", work("a")), inTurn("key", work("b"))]);
  expect(seen).toEqual(["a starts", "a ends", "b starts", "b ends"]);
  expect(results.map((result) => result.reason.message)).toEqual(["a", "b"]);
});

test("work under another key does not wait", async () => {
  void inTurn("stuck", () => new Promise(() => {}));
  expect(await inTurn("free", async () => "done")).toBe("done");
});
