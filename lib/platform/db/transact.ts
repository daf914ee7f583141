import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import type { Prisma } from "@/prisma/generated/client";
import { singleton } from "../singleton";
import { connections } from "./connection";

export type Tx = Prisma.TransactionClient;

/** Gathers one kind of write during a transaction, to store it in one go and announce it once it is durable. */
export type Outbox<Item> = {
  name: string;
  write(tx: Tx, items: Item[]): Promise<void>;
  committed(items: Item[]): void;
};

type Batch = { outbox: Outbox<unknown>; items: unknown[] };

const TIMEOUT_MS = 60_000;

const state = singleton("transactions", () => ({
  tail: Promise.resolve(),
  inside: new AsyncLocalStorage<true>(),
  batches: new WeakMap<Tx, Map<string, Batch>>(),
}));

/** Runs `work` atomically, after every transaction asked for before it. `work` must do no I/O but its queries. */
export function transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  if (state.inside.getStore()) {
    throw new Error("Transactions do not nest. Pass the open one down.");
  }
  const result = state.tail.then(() => commit(work));
  // SQLite answers synchronously, so without a pause a busy queue would starve sockets and timers.
  const pause = (): Promise<void> => setImmediate();
  state.tail = result.then(pause, pause);
  return result;
}

async function commit<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const batches = new Map<string, Batch>();
  const result = await connections().writer.$transaction(
    async (tx) => {
      state.batches.set(tx, batches);
      const value = await state.inside.run(true, work, tx);
      state.batches.delete(tx);
      for (const { outbox, items } of batches.values()) {
        await outbox.write(tx, items);
      }
      return value;
    },
    { timeout: TIMEOUT_MS, maxWait: TIMEOUT_MS },
  );
  for (const { outbox, items } of batches.values()) {
    outbox.committed(items);
  }
  return result;
}

export function post<Item>(tx: Tx, outbox: Outbox<Item>, item: Item): void {
  const batches = state.batches.get(tx);
  if (!batches) {
    throw new Error(`${outbox.name} can only be written inside a transaction.`);
  }
  const batch = batches.get(outbox.name) ?? { outbox, items: [] };
  batch.items.push(item);
  batches.set(outbox.name, batch);
}
