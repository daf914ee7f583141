import { getEventListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { withDatabase } from "@/lib/testing/database";
import { startModelServer } from "@/lib/testing/model-server";
import { testProvider } from "@/lib/testing/model-server/provider";
import { callModel } from "../call-model";
import { inputBound } from "./input-bound";
import { ledgers, spendOf } from "./ledgers";
import { reserveCall } from "./reserve-call";
import { forfeitReservations, nextSettlement, settleCall } from "./settle-call";

withDatabase();
afterEach(() => vi.useRealTimers());

const provider = testProvider({
  prices: {
    priced: { input_per_mtok: 1, output_per_mtok: 10 },
    odd: { input_per_mtok: 0.37, output_per_mtok: 1.13, cache_write_per_mtok: 0.59 },
    free: { input_per_mtok: 0, output_per_mtok: 0 },
  },
});

const ceiling = (maxMicros, fields = {}) => ({
  ledger: ledgers.goal(newId("goal")),
  label: "this goal's budget",
  maxMicros,
  maxTokens: null,
  stated: maxMicros !== null,
  ...fields,
});
const used = (input_tokens, output_tokens, cache_write_tokens = 0) => ({
  input_tokens,
  output_tokens,
  cache_read_tokens: 0,
  cache_write_tokens,
});

/** Unless changed, a call whose worst case is 1,000 + 10,000 micro-dollars. */
const reserve = (ceilings, changes = {}) =>
  transact((tx) =>
    reserveCall(tx, {
      runId: "run",
      provider,
      model: "priced",
      ceilings,
      inputTokens: 1000,
      maxTokens: 1000,
      ...changes,
    }),
  );
const settle = (grant, outcome) => transact((tx) => settleCall(tx, grant.reservationId, outcome));
const charge = (grant, usage, model = "priced") => settle(grant, { provider, model, usage });
const balance = ({ ledger }) => db().ledger.findUnique({ where: { id: ledger } });
const spend = async ({ ledger }) => (await spendOf(db(), [ledger])).get(ledger);

describe("reserving", () => {
  it("holds the worst case once on each ledger, then charges what was used", async () => {
    const [goal, count] = [ceiling(11_000n), ceiling(null)];
    const grant = await reserve([goal, count, { ...goal, maxMicros: 50_000n }]);
    expect(grant).toMatchObject({ kind: "granted", maxTokens: 1000, limitedBy: null });
    expect(await balance(goal)).toMatchObject({ reservedMicros: 11_000n, reservedTokens: 2000n });

    expect(await charge(grant, used(500, 20))).toBe(700n);
    for (const each of [goal, count]) {
      expect(await balance(each)).toMatchObject({ reservedMicros: 0n, reservedTokens: 0n });
      expect(await spend(each)).toEqual({ usd: 0.0007, countedUsd: 0.0007, tokens: 520 });
    }
  });

  it("shrinks the allowance to the tightest ceiling", async () => {
    const tightest = ceiling(3005n);
    expect(await reserve([ceiling(9000n), tightest, ceiling(5000n)])).toMatchObject({
      maxTokens: 200,
      limitedBy: tightest,
    });
  });

  it("stops where no useful reply fits, and holds nothing on the other ledgers", async () => {
    const [roomy, tight] = [ceiling(50_000n), ceiling(1600n)];
    expect(await reserve([roomy, tight])).toEqual({
      kind: "exhausted",
      ledger: tight.ledger,
      message: expect.stringMatching(/this goal's budget.*\$0\.0016.*Raise/),
    });
    expect(await balance(roomy)).toBeNull();
    expect(await reserve([tight], { maxTokens: 60 })).toMatchObject({ kind: "granted", maxTokens: 60 });
  });

  it("waits for a sibling's reservation rather than shrink, and shrinks once it is spent", async () => {
    const goal = ceiling(15_000n);
    const sibling = await reserve([goal]);
    expect(await reserve([goal])).toEqual({ kind: "wait" });

    await charge(sibling, used(1000, 1000));
    expect(await reserve([goal])).toMatchObject({ kind: "granted", maxTokens: 300 });
  });

  it("does not wait where waiting cannot help", async () => {
    const goal = ceiling(15_000n);
    await reserve([goal]);
    expect(await reserve([goal, ceiling(0n)])).toMatchObject({ kind: "exhausted" });
  });

  it("lets a free model through any cost ceiling", async () => {
    const goal = ceiling(0n, { maxTokens: 1n });
    expect(await charge(await reserve([goal], { model: "free" }), used(9, 9), "free")).toBe(0n);
    expect(await spend(goal)).toMatchObject({ usd: 0 });
  });
});

describe("a model with no price", () => {
  it("is refused under a stated ceiling, with where to set one", async () => {
    expect(await reserve([ceiling(null), ceiling(1_000_000n)], { model: "mystery" })).toEqual({
      kind: "unpriced",
      message: expect.stringMatching(/"mystery".*prices of provider "test" \(0 is a price\)/),
    });
  });

  it("is held to tokens under a default ceiling, at a cost that reads as unknown", async () => {
    const goal = ceiling(1_000_000n, { stated: false, maxTokens: 3500n });
    const ask = () => reserve([goal], { model: "mystery" });

    const first = await ask();
    expect(await ask()).toEqual({ kind: "wait" });
    expect(await charge(first, used(1000, 1000), "mystery")).toBeNull();
    const second = await ask();
    expect(second).toMatchObject({ maxTokens: 500 });
    await settle(second, "unknown");

    expect(await ask()).toMatchObject({ kind: "exhausted", message: expect.stringContaining("3,500 of 3,500 tokens") });
    expect(await spend(goal)).toEqual({ usd: null, countedUsd: 0, tokens: 3500 });
    expect(await reserve([goal])).toMatchObject({ kind: "granted", maxTokens: 1000 });
  });
});

describe("settling", () => {
  it("releases a refused call", async () => {
    const goal = ceiling(11_000n);
    expect(await settle(await reserve([goal]), "refused")).toBe(0n);
    expect(await spend(goal)).toEqual({ usd: 0, countedUsd: 0, tokens: 0 });
    expect(await reserve([goal])).toMatchObject({ maxTokens: 1000 });
  });

  it("keeps the whole reservation when usage is unknown, and only once", async () => {
    const goal = ceiling(50_000n);
    const grant = await reserve([goal]);
    expect(await settle(grant, "unknown")).toBeNull();
    await settle(grant, "refused");
    await charge(grant, used(1, 1));
    expect(await spend(goal)).toEqual({ usd: null, countedUsd: 0.011, tokens: 2000 });
    expect(await balance(goal)).toMatchObject({ reservedMicros: 0n, unknownCalls: 1 });
  });

  it("records the true cost of a server that ignores its allowance, and then stops", async () => {
    const goal = ceiling(11_000n);
    expect(await charge(await reserve([goal]), used(1000, 5000))).toBe(51_000n);
    expect(await reserve([goal])).toMatchObject({ kind: "exhausted" });
  });

  it("forfeits one run's reservations and no other's", async () => {
    const goal = ceiling(50_000n);
    await reserve([goal], { runId: "crashed" });
    await reserve([goal], { runId: "alive" });
    await transact((tx) => forfeitReservations(tx, "crashed"));
    expect(await balance(goal)).toMatchObject({ spentMicros: 11_000n, reservedMicros: 11_000n, unknownCalls: 1 });
  });

  it("charges the price that it reserved at, whatever the hour when the call ends", async () => {
    const call = { provider: testProvider({ baseUrl: "https://api.deepseek.com" }), model: "deepseek-chat" };
    const costs = new Set();
    // The time in an id never goes back, so the day lies ahead.
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2100-01-04T00:00:00Z") });
    for (let hours = 0; hours < 24; hours += 1) {
      const goal = ceiling(null);
      const grant = await reserve([goal], call);
      const { reservedMicros } = await balance(goal);
      vi.setSystemTime(Date.now() + 3_600_000);
      expect(await settle(grant, { ...call, usage: used(1000, 1000) })).toBe(reservedMicros);
      costs.add(reservedMicros);
    }
    expect(costs.size).toBeGreaterThan(1);
  });

  it("wakes waiters at the commit, not at a rollback, and leaves no listener behind", async () => {
    const grant = await reserve([ceiling(null)]);
    const { signal } = new AbortController();
    const woken = vi.fn();
    const waiting = nextSettlement(signal).then(woken);

    const undone = transact((tx) =>
      settleCall(tx, grant.reservationId, "refused").then(() => Promise.reject(new Error("Undo"))),
    );
    await expect(undone).rejects.toThrow("Undo");
    await setImmediate();
    expect(woken).not.toHaveBeenCalled();

    await settle(grant, "refused");
    await waiting;
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  it("ends a wait at an abort, quietly if nobody was waiting", async () => {
    const run = new AbortController();
    nextSettlement(run.signal);
    const waiting = nextSettlement(run.signal);
    run.abort("cancelled");
    await expect(waiting).rejects.toBe("cancelled");
    await expect(nextSettlement(run.signal)).rejects.toBe("cancelled");
  });
});

it("names days and months in UTC, and reads an unused ledger as nothing spent", async () => {
  const late = new Date("2027-01-31T23:30:00-05:00");
  const ids = [
    ledgers.agentDay("a", late),
    ledgers.agentMonth("a", late),
    ledgers.instanceDay(late),
    ledgers.instanceMonth(late),
  ];
  expect(ids).toEqual(["agent:a:2027-02-01", "agent:a:2027-02", "instance:2027-02-01", "instance:2027-02"]);
  expect([...(await spendOf(db(), ids)).values()]).toEqual(ids.map(() => ({ usd: 0, countedUsd: 0, tokens: 0 })));
});

describe("calls that use their whole allowance", () => {
  it("never pass one ceiling, fifty runs at once", async () => {
    const request = { model: "priced", system: "", messages: [{ role: "user", text: "Write." }], tools: [] };
    const inputTokens = inputBound(request);
    const server = await startModelServer(({ maxTokens }) => ({
      text: "On and on",
      finish: "length",
      usage: { input: inputTokens, output: maxTokens },
    }));
    const goal = ceiling(300_000n);

    async function runUntilStopped(runId) {
      const { signal } = new AbortController();
      for (;;) {
        const settled = nextSettlement(signal);
        const grant = await reserve([goal], { runId, inputTokens });
        if (grant.kind === "wait") {
          await settled;
        } else if (grant.kind === "granted") {
          const served = { ...provider, baseUrl: server.url };
          const { usage } = await callModel({ ...request, provider: served, maxTokens: grant.maxTokens, signal });
          await charge(grant, usage);
        } else {
          return grant.kind;
        }
      }
    }
    const endings = await Promise.all(Array.from({ length: 50 }, (_, index) => runUntilStopped(`run-${index}`)));
    await server.close();

    const billed = server.requests.reduce((micros, { maxTokens }) => micros + inputTokens + 10 * maxTokens, 0);
    expect(new Set(endings)).toEqual(new Set(["exhausted"]));
    expect(billed).toBeLessThanOrEqual(300_000);
    expect(billed).toBeGreaterThan(299_000);
    expect(await balance(goal)).toMatchObject({ spentMicros: BigInt(billed), reservedMicros: 0n });
  });

  it("never pass any ceiling, in any interleaving", async () => {
    const planned = fc.record({
      unit: fc.nat(1),
      model: fc.constantFrom("priced", "odd"),
      inputTokens: fc.nat(2000),
      maxTokens: fc.integer({ min: 1, max: 2000 }),
      outcome: fc.constantFrom("used", "used", "unknown", "refused"),
    });
    const maxima = fc.array(fc.bigInt(0n, 40_000n), { minLength: 3, maxLength: 3 });
    const calls = fc.array(planned, { minLength: 6, maxLength: 12 });

    async function expectWithin(ceilings) {
      for (const each of ceilings) {
        const { spentMicros = 0n, reservedMicros = 0n } = (await balance(each)) ?? {};
        expect(spentMicros + reservedMicros).toBeLessThanOrEqual(each.maxMicros);
      }
    }

    /** The scheduler picks the order in which calls start and end. A wait that nothing ends would hang the test. */
    async function spendAll(scheduler, ceilings, call) {
      await scheduler.schedule(Promise.resolve());
      const settled = nextSettlement(new AbortController().signal);
      const grant = await reserve(ceilings, call);
      await expectWithin(ceilings);
      if (grant.kind === "wait") {
        await settled;
        await spendAll(scheduler, ceilings, call);
      } else if (grant.kind === "granted") {
        await scheduler.schedule(Promise.resolve());
        const usage = used(call.inputTokens, grant.maxTokens, call.inputTokens);
        await settle(grant, call.outcome === "used" ? { provider, model: call.model, usage } : call.outcome);
        await expectWithin(ceilings);
      }
    }

    const property = fc.property(fc.scheduler(), maxima, calls, async (scheduler, most, plan) => {
      const [goal, ...units] = most.map((micros) => ceiling(micros));
      const running = Promise.all(plan.map((call) => spendAll(scheduler, [goal, units[call.unit]], call)));
      await scheduler.waitFor(running, afterTransactions);
      expect((await balance(goal))?.reservedMicros ?? 0n).toBe(0n);
    });
    await fc.assert(property, { numRuns: 30 });
  });
});

/** Lets each step's transaction end before the next step is picked, so that the seed alone decides the order. */
async function afterTransactions(step) {
  await step();
  await setImmediate();
  await transact(async () => undefined);
}
