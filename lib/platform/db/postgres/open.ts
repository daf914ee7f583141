/*
 * Writing transactions take one lock, so they run one at a time across all processes, as they do on SQLite. Budgets,
 * caps, freezes and the proof chain then hold for the same reason on both. Agents spend their time in model calls and
 * commands, outside any transaction, so that is where more machines help.
 */
import pg from "pg";
import { messageOf } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { Prisma } from "@/prisma/generated/client";
import { PostgresClient } from "@/prisma/generated/postgres";
import { config } from "../../config";
import { log } from "../../log";
import { rememberSecret } from "../../masking";
import { execute, Tap } from "../driver";
import { Outage } from "../outage";
import type { PeerMessage } from "../peers";
import { findRow } from "../rows";
import type { Cluster, ProcessRole, Store } from "../store";
import { PostgresAdapter } from "./adapter";
import { migratePostgres, WRITE_LOCK } from "./migrate";
import { CHANNEL, Session, sealMessage } from "./session";

const CONNECT_MS = 10_000;
const POOL_SIZES = { reader: 6, writer: 1, other: 4 };

function poolOf(settings: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool(settings);
  const report = (error: Error): void => log().debug({ err: error }, "A pooled connection was lost.");
  return pool.on("error", report).on("connect", (client) => client.on("error", report));
}

export async function openPostgres(url: string, role: ProcessRole): Promise<Store> {
  rememberSecret(decodeURIComponent(URL.parse(url)?.password ?? ""));
  const id = newId("process");
  const settings = {
    connectionString: url,
    application_name: id,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    // Statements that are asked for together then share a round trip.
    pipeline: true,
  };
  const pools = {
    reader: poolOf({ ...settings, max: POOL_SIZES.reader, options: "-c default_transaction_read_only=on" }),
    writer: poolOf({
      ...settings,
      max: POOL_SIZES.writer,
      // A process that is paused inside a transaction would otherwise keep every other from writing.
      idle_in_transaction_session_timeout: config().leaseMs / 2,
      // A plan is kept, and one that was made while its table was small would go on reading all of it.
      options: "-c enable_seqscan=off -c jit=off",
    }),
    other: poolOf({ ...settings, max: POOL_SIZES.other }),
  };
  const session = new Session(id, settings);
  const disconnect = async (): Promise<void> => {
    await Promise.all([session.close(), ...Object.values(pools).map((pool) => pool.end())]);
  };
  try {
    await session.open().catch((cause: unknown) => {
      throw new Outage(`REINS_DATABASE_URL: Reins cannot connect to PostgreSQL. ${describe(cause)}`, { cause });
    });
    await migratePostgres(pools.other, role === "server");
  } catch (error) {
    await disconnect();
    throw error;
  }
  const taps = {
    reader: new Tap(new PostgresAdapter(pools.reader)),
    writer: new Tap(new PostgresAdapter(pools.writer)),
  };
  const reader = new PostgresClient({ adapter: taps.reader });
  const writer = new PostgresClient({ adapter: taps.writer });
  const close = async (): Promise<void> => {
    await Promise.all([reader.$disconnect(), writer.$disconnect()]);
    await disconnect();
  };
  return { reader, writer, taps, close, cluster: clusterOf(id, role, pools.other, session) };
}

/** A host with several addresses fails with one error for each. */
function describe(cause: unknown): string {
  return messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
}

function clusterOf(id: string, role: ProcessRole, pool: pg.Pool, session: Session): Cluster {
  return {
    id,
    role,
    pool,
    holding: (key, work) => session.holding(key, work),
    async enter(tx: Prisma.TransactionClient): Promise<void> {
      await execute(tx, Prisma.raw(WRITE_LOCK));
      if (role === "worker" && !(await findRow(tx, "Worker", { id }, ["id"]))) {
        throw new Outage("This worker has lost its lease.");
      }
    },
    async tell(messages: PeerMessage[], tx?: Prisma.TransactionClient): Promise<void> {
      const payloads = JSON.stringify(messages.map((message) => sealMessage(id, message)));
      const notify = Prisma.sql`SELECT pg_notify(${CHANNEL}, payload) FROM json_array_elements_text(${payloads}::json) payload`;
      await (tx ? execute(tx, notify) : pool.query(notify.text, notify.values));
    },
  };
}
