import { mkdirSync } from "node:fs";
import Database from "better-sqlite3";
import { type Prisma, PrismaClient } from "@/prisma/generated/client";
import { config, dataPath } from "../config";
import { singleton } from "../singleton";
import { migrate } from "./migrate";
import { SqliteAdapter } from "./sqlite-adapter";

/** What reads need. A transaction is one too, so a query can run inside or outside one. */
export type Reader = Prisma.TransactionClient;

type Connections = { reader: PrismaClient; writer: PrismaClient; lock: Database.Database };

const state = singleton<{ open?: Connections }>("db", () => ({}));

/**
 * The adapter has one connection per client, on which a read would see another caller's open transaction
 * and a plain write would be rolled back with it. So one client only reads, and the other only transacts.
 */
export async function openDatabase(): Promise<void> {
  mkdirSync(config().dataDir, { recursive: true, mode: 0o700 });
  const lock = lockDataFolder();
  const file = dataPath("reins.db");
  migrate(file);
  const writer = new PrismaClient({ adapter: new SqliteAdapter({ url: file }) });
  await writer.$executeRaw`PRAGMA synchronous = FULL`;
  // Otherwise what a savepoint would restore spills into a temporary file.
  await writer.$executeRaw`PRAGMA temp_store = MEMORY`;
  const reader = new PrismaClient({ adapter: new SqliteAdapter({ url: file, readonly: true }) });
  state.open = { reader, writer, lock };
}

/** SQLite's own file lock, which the system releases however the process ends. */
function lockDataFolder(): Database.Database {
  const lock = new Database(dataPath("reins.lock"), { timeout: 0 });
  try {
    lock.exec("BEGIN EXCLUSIVE");
    return lock;
  } catch (cause) {
    lock.close();
    throw new Error(`Another Reins server is using ${config().dataDir}. Stop it, or set REINS_DATA_DIR.`, { cause });
  }
}

export async function closeDatabase(): Promise<void> {
  const { reader, writer, lock } = connections();
  state.open = undefined;
  await reader.$disconnect();
  await writer.$disconnect();
  lock.close();
}

export function connections(): Connections {
  if (!state.open) {
    throw new Error("The database is not open.");
  }
  return state.open;
}

/** Reads committed data. To write, use `transact`. */
export function db(): Reader {
  return connections().reader;
}
