import { existsSync, mkdirSync } from "node:fs";
import { singleton } from "@/lib/base/singleton";
import type { Prisma } from "@/prisma/generated/client";
import { STORE_MARKER } from "../cluster/store-marker";
import { config, dataPath } from "../config";
import { releaseFolder, takeFolder } from "./folder-lock";
import { DATABASE_FILE, openSqlite } from "./sqlite";
import type { Cluster, ProcessRole, Store } from "./store";

/** What reads need. A transaction is one too, so a query can run inside or outside one. */
export type Reader = Prisma.TransactionClient;

const state = singleton<{ open?: Store }>("db", () => ({}));

export async function openDatabase(role: ProcessRole = "server"): Promise<void> {
  const { dataDir, databaseUrl } = config();
  if (role === "worker" && !databaseUrl) {
    throw new Error("A worker needs the servers' PostgreSQL database. Set REINS_DATABASE_URL.");
  }
  // Opening would make an empty SQLite file, which would then stand in the way of the real database.
  if (!databaseUrl && !existsSync(dataPath(DATABASE_FILE))) {
    if (existsSync(dataPath(STORE_MARKER))) {
      throw new Error(`The instance in ${dataDir} is on PostgreSQL. Set REINS_DATABASE_URL.`);
    }
    if (role === "guest") {
      throw new Error(`${dataDir} holds no Reins instance. Set the same variables as the server has.`);
    }
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  if (role !== "guest" && !takeFolder() && (role === "worker" || !databaseUrl)) {
    throw new Error(`Another Reins ${role} is using ${dataDir}. Stop it, or set REINS_DATA_DIR.`);
  }
  if (databaseUrl && role === "server" && existsSync(dataPath(DATABASE_FILE))) {
    releaseFolder();
    throw new Error(
      `${dataDir} holds an instance on SQLite. Run "reins move" to bring it along, or use another folder.`,
    );
  }
  const store = databaseUrl
    ? await (await import("./postgres/open")).openPostgres(databaseUrl, role)
    : await openSqlite(dataPath(DATABASE_FILE), role !== "guest");
  await store.reader.$connect();
  store.taps.reader.attach(store.reader);
  state.open = store;
}

export async function closeDatabase(): Promise<void> {
  const { close } = connections();
  state.open = undefined;
  await close();
  releaseFolder();
}

export function connections(): Store {
  if (!state.open) {
    throw new Error("The database is not open.");
  }
  return state.open;
}

/** Null where this process has the database to itself. */
export function cluster(): Cluster | null {
  return state.open?.cluster ?? null;
}

/** Reads committed data. To write, use `transact`. */
export function db(): Reader {
  return connections().reader;
}
