/*
 * Transactions run one at a time, in the order asked for. Those that are waiting together share one commit, and so one
 * fsync, with a savepoint each so that a failure undoes only its own work. Nobody hears a result before that commit.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import { singleton } from "@/lib/base/singleton";
import { Prisma } from "@/prisma/generated/client";
import { connections } from "./connection";
import { execute } from "./driver";
import { isOutage } from "./outage";
import type { PeerMessage } from "./peers";

export type Tx = Prisma.TransactionClient;

/**
 * Gathers one kind of write, to store it in one go and announce it once it is durable. `write` serves every transaction
 * in a commit, so whatever can be wrong with an item must be found before it is posted.
 */
export type Outbox<Item> = {
  name: string;
  write(tx: Tx, items: Item[]): Promise<void>;
  committed(items: Item[]): void;
  /** What other processes must hear, to do there what `committed` does here. */
  toPeers?(items: Item[]): PeerMessage[];
};

type Letter = { outbox: Outbox<unknown>; item: unknown };
type Batch = { outbox: Outbox<unknown>; items: unknown[] };

/** `run` resolves to the function that hands the caller its result. One that only posts has nothing to undo. */
type Waiting = { run(tx: Tx): Promise<() => void>; reject(error: unknown): void; onlyPosts: boolean };
type Outcome = { letters: Letter[]; answer(): void };
type Scope = { tx: Tx | null; letters: Letter[] };
type Ending = (tx: Tx) => void;

const TIMEOUT_MS = 60_000;

/** SQLite answers synchronously, so this is also about how long sockets and timers wait on a busy queue. */
const GROUP_MS = 20;

const state = singleton("transactions", () => {
  const queue: Waiting[] = [];
  return { queue, draining: false, scope: new AsyncLocalStorage<Scope>(), ending: new AsyncLocalStorage<Ending>() };
});

/** Runs `work` atomically, after every transaction asked for before it. `work` must do no I/O but its queries. */
export function transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  return waitInLine(work, false);
}

/** A transaction that does nothing but post one item. */
export function postAlone<Item>(outbox: Outbox<Item>, item: Item): Promise<void> {
  return waitInLine(async (tx) => post(tx, outbox, item), true);
}

function waitInLine<Result>(work: (tx: Tx) => Promise<Result>, onlyPosts: boolean): Promise<Result> {
  if (state.scope.getStore()) {
    throw new Error("Transactions do not nest. Pass the open one down.");
  }
  const ending = state.ending.getStore();
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const run = async (tx: Tx): Promise<() => void> => {
    const result = await work(tx);
    ending?.(tx);
    return () => resolve(result);
  };
  state.queue.push({ run, reject, onlyPosts });
  if (!state.draining) {
    drain();
  }
  return promise;
}

/** Makes `ending` the last step of each transaction that `work` asks for. */
export function endingTransactionsWith<Result>(ending: Ending, work: () => Result): Result {
  return state.ending.run(ending, work);
}

export function post<Item>(tx: Tx, outbox: Outbox<Item>, item: Item): void {
  const scope = state.scope.getStore();
  if (scope?.tx !== tx) {
    throw new Error(`${outbox.name} can only be written inside a transaction.`);
  }
  scope.letters.push({ outbox, item });
}

async function drain(): Promise<void> {
  state.draining = true;
  while (state.queue.length > 0) {
    await setImmediate();
    const group = state.queue.splice(0, 1);
    await commit(group).catch((error: unknown) => {
      for (const { reject } of group) {
        reject(error);
      }
    });
  }
  state.draining = false;
}

/** `group` grows from the queue while there is time. */
async function commit(group: Waiting[]): Promise<void> {
  const { writer, taps, cluster } = connections();
  const outcomes: Outcome[] = [];
  const runGroup = async (tx: Tx): Promise<Batch[]> => {
    taps.writer.attach(tx);
    await cluster?.enter(tx);
    const closesAt = performance.now() + GROUP_MS;
    for (const waiting of group) {
      const needsNoSavepoint = outcomes.length === 0 || waiting.onlyPosts;
      outcomes.push(await (needsNoSavepoint ? attempt(tx, waiting) : attemptBesideOthers(tx, waiting)));
      group.push(...state.queue.splice(0, performance.now() < closesAt ? 1 : 0));
    }
    const batches = batchesOf(outcomes.flatMap(({ letters }) => letters));
    await Promise.all([...batches.map(({ outbox, items }) => outbox.write(tx, items)), tellPeers(tx, batches)]);
    return batches;
  };
  const batches = await writer.$transaction(runGroup, { timeout: TIMEOUT_MS, maxWait: TIMEOUT_MS });
  for (const { outbox, items } of batches) {
    outbox.committed(items);
  }
  for (const { answer } of outcomes) {
    answer();
  }
}

async function tellPeers(tx: Tx, batches: Batch[]): Promise<void> {
  const { cluster } = connections();
  const messages = cluster ? batches.flatMap(({ outbox, items }) => outbox.toPeers?.(items) ?? []) : [];
  if (messages.length > 0) {
    await cluster?.tell(messages, tx);
  }
}

/** The first of a group needs no savepoint: if it fails, there is nothing else to keep. */
async function attempt(tx: Tx, { run }: Waiting): Promise<Outcome> {
  const scope: Scope = { tx, letters: [] };
  try {
    return { answer: await state.scope.run(scope, run, tx), letters: scope.letters };
  } finally {
    scope.tx = null;
  }
}

async function attemptBesideOthers(tx: Tx, waiting: Waiting): Promise<Outcome> {
  const undo = async (error: unknown): Promise<Outcome> => {
    if (isOutage(error)) {
      throw error;
    }
    await execute(tx, Prisma.sql`ROLLBACK TO member`);
    return { answer: () => waiting.reject(error), letters: [] };
  };
  // Statements run in the order in which they are sent, so the work need not wait for the savepoint's answer.
  const [, outcome] = await Promise.all([execute(tx, Prisma.sql`SAVEPOINT member`), attempt(tx, waiting).catch(undo)]);
  return outcome;
}

function batchesOf(letters: Letter[]): Batch[] {
  const batches = new Map<string, Batch>();
  for (const { outbox, item } of letters) {
    batches.getOrInsert(outbox.name, { outbox, items: [] }).items.push(item);
  }
  return [...batches.values()];
}
