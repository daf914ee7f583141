import type { Pool } from "pg";
import type { Prisma, PrismaClient } from "@/prisma/generated/client";
import type { Tap } from "./driver";
import type { PeerMessage } from "./peers";

/**
 * A server answers requests. A worker only executes runs, and needs PostgreSQL. A guest is a command that works on the
 * database beside them, so it takes no folder and migrates nothing.
 */
export type ProcessRole = "server" | "worker" | "guest";

/** What lets several processes share one database. */
export type Cluster = {
  /** This process, as its row among the workers and its connections name it. */
  id: string;
  role: ProcessRole;
  /** For work outside Reins's own transactions: heartbeats, and Graphile Worker. */
  pool: Pool;
  /** The first thing in a transaction. It returns once no other process is in one. */
  enter(tx: Prisma.TransactionClient): Promise<void>;
  /** Peers hear the messages if the transaction commits. With none, they hear them at once. */
  tell(messages: PeerMessage[], tx?: Prisma.TransactionClient): Promise<void>;
  /** Runs `work` while no other process holds `key`. */
  holding<Result>(key: string, work: () => Promise<Result>): Promise<Result>;
};

/** An open database. One client only reads, and the other only transacts. */
export type Store = {
  reader: PrismaClient;
  writer: PrismaClient;
  taps: Record<"reader" | "writer", Tap>;
  cluster: Cluster | null;
  close(): Promise<void>;
};

/** Opens two databases for the length of `work`. */
export async function usingStores<Result>(
  openFirst: () => Promise<Store>,
  openSecond: () => Promise<Store>,
  work: (first: Store, second: Store) => Promise<Result>,
): Promise<Result> {
  const first = await openFirst();
  try {
    const second = await openSecond();
    return await work(first, second).finally(second.close);
  } finally {
    await first.close();
  }
}
