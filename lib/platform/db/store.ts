import type { Pool } from "pg";
import type { Prisma, PrismaClient } from "@/prisma/generated/client";
import type { PeerMessage } from "./peers";

/** A server answers requests. A worker only executes runs, and needs PostgreSQL. */
export type ProcessRole = "server" | "worker";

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
export type Store = { reader: PrismaClient; writer: PrismaClient; cluster: Cluster | null; close(): Promise<void> };
