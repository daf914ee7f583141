import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { withDatabase } from "@/lib/testing/database";
import { db } from "../db/connection";
import { transact } from "../db/transact";
import { rememberSecret } from "../masking";
import { enqueue, jobKind, requeue } from "./enqueue";
import { handle, JobRunner } from "./runner";

withDatabase();
beforeEach(() => transact((tx) => tx.job.deleteMany()).then(() => undefined));

const kind = jobKind("test", z.string());
const add = (payload, options) => transact(async (tx) => enqueue(tx, kind, payload, options));
const untilLeft = (count) => expect.poll(() => db().job.count()).toBe(count);

async function startRunner(run, concurrency) {
  const runner = new JobRunner([handle(kind, run, concurrency)]);
  onTestFinished(() => runner.stop());
  await runner.start();
  return runner;
}

test("runs jobs from before and after it started, and none that rolled back", async () => {
  const done = [];
  await add("before");
  await startRunner(async (payload) => done.push(payload));
  const undone = transact(async (tx) => {
    enqueue(tx, kind, "undone");
    throw new Error("Undone");
  });
  await expect(undone).rejects.toThrow("Undone");
  await add("after");
  await untilLeft(0);
  expect(done).toEqual(["before", "after"]);
});

test.each([
  ["a queue", { queue: "q" }, 16],
  ["a concurrency of one", {}, 1],
])("%s runs jobs one at a time, oldest first", async (_name, options, concurrency) => {
  const seen = [];
  await add("a", options);
  await add("b", options);
  await startRunner(async (payload) => {
    seen.push(`${payload} starts`);
    await setImmediate();
    seen.push(`${payload} ends`);
  }, concurrency);
  await untilLeft(0);
  expect(seen).toEqual(["a starts", "a ends", "b starts", "b ends"]);
});

test("a job waits for its time, however far off", async () => {
  const done = [];
  await startRunner(async (payload) => done.push(payload));
  await add("next year", { runAt: new Date(Date.now() + 365 * 86_400_000) });
  await add("soon", { runAt: new Date(Date.now() + 50) });
  await expect.poll(() => done).toContain("soon");
  expect(done).toEqual(["soon"]);
});

test("a failed job runs again", async () => {
  const run = vi.fn().mockRejectedValueOnce(new Error("Not yet"));
  await startRunner(run);
  await add("flaky");
  await untilLeft(0);
  expect(run).toHaveBeenCalledTimes(2);
});

test("a job out of attempts is kept with its masked cause, until it is requeued", async () => {
  rememberSecret("sk-very-secret");
  await add("doomed");
  await transact((tx) => tx.job.updateMany({ data: { attempts: 4 } }));
  await startRunner(vi.fn().mockRejectedValueOnce(new Error("Bad key sk-very-secret")));
  await expect
    .poll(() => db().job.findFirst())
    .toMatchObject({ attempts: 5, error: "Bad key [masked]", failedAt: expect.any(Date) });
  await transact(async (tx) => requeue(tx, await tx.job.findFirstOrThrow()));
  await untilLeft(0);
});

test("a job cut short by a stop costs no attempt, and runs at the next start", async () => {
  const run = vi.fn().mockImplementationOnce(async (_payload, stop) => {
    await once(stop, "abort");
    stop.throwIfAborted();
  });
  const runner = await startRunner(run);
  await add("long");
  await expect.poll(() => run).toHaveBeenCalled();
  await runner.stop();
  expect(await db().job.findFirst()).toMatchObject({ attempts: 0, error: null });
  await startRunner(run);
  await untilLeft(0);
  expect(run).toHaveBeenCalledTimes(2);
});

test("a job does not run in the context of the request that enqueued it", async () => {
  const request = new AsyncLocalStorage();
  const seen = [];
  await startRunner(async () => seen.push(request.getStore()));
  await request.run("a request", () => add("job"));
  await untilLeft(0);
  expect(seen).toEqual([undefined]);
});
