import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import type { Transaction } from "@prisma/driver-adapter-utils";
import Database from "better-sqlite3";
import { z } from "zod";
import { Outage } from "./outage";

/** All that the adapter asks of a statement. */
type Reusable = { run(): unknown; bind(values: unknown[]): Bound };
type Bound = { reader: boolean; run(): unknown; columns(): unknown; raw(): { all(): unknown } };

/** Prisma assumes the 999 parameters of SQLite before 3.32, which a goal's units can outnumber. */
const CONNECTION = { maxBindValues: 32_766, supportsRelationJoins: false };

const KEPT_STATEMENTS = 500;

/** A longer statement lists a great many rows or ids, and is unlikely to come again. */
const KEPT_SQL_CHARS = 4000;

/** Prisma's adapter compiles its SQL anew for each query, which costs more than running it. This one remembers. */
export class SqliteAdapter extends PrismaBetterSqlite3 {
  override async connect(): ReturnType<PrismaBetterSqlite3["connect"]> {
    const adapter = await super.connect();
    const { client } = z.object({ client: z.instanceof(Database) }).parse(adapter);
    const prepare = remembering(client.prepare.bind(client));
    Object.assign(client, { prepare: (sql: string) => prepare(adjusted(sql, client)) });
    const start = adapter.startTransaction.bind(adapter);
    adapter.startTransaction = async (level) => unlessRolledBack(await start(level), client);
    return Object.assign(adapter, { getConnectionInfo: () => CONNECTION });
  }
}

/** On a full disk SQLite rolls back by itself, and a statement that came after would then commit by itself. */
function unlessRolledBack(transaction: Transaction, client: Database.Database): Transaction {
  const read = transaction.queryRaw.bind(transaction);
  const execute = transaction.executeRaw.bind(transaction);
  const refuse = (): Promise<never> => Promise.reject(new Outage("SQLite has rolled the transaction back."));
  transaction.queryRaw = (query) => (client.inTransaction ? read(query) : refuse());
  transaction.executeRaw = (query) => {
    if (client.inTransaction) {
      return execute(query);
    }
    return query.sql === "ROLLBACK" ? Promise.resolve(0) : refuse();
  };
  return transaction;
}

/** A transaction that has read cannot wait for another process's write, so it takes the lock as it begins. */
function adjusted(sql: string, { readonly }: Database.Database): string {
  return sql === "BEGIN" && !readonly ? "BEGIN IMMEDIATE" : sql;
}

function onDisk<Result>(execute: () => Result): Result {
  try {
    return execute();
  } catch (cause) {
    const isDiskFault = cause instanceof Database.SqliteError && /^SQLITE_(FULL|IOERR)/.test(cause.code);
    throw isDiskFault ? new Outage(`SQLite failed: ${cause.message}`, { cause }) : cause;
  }
}

function remembering(prepare: (sql: string) => Database.Statement): (sql: string) => Reusable {
  const kept = new Map<string, Reusable>();
  return (sql) => {
    // SQLite compiles a statement again whenever a bare LIMIT parameter is bound.
    const statement = kept.get(sql) ?? reusable(prepare(sql.replace(/ LIMIT \? OFFSET \?/g, " LIMIT +? OFFSET ?")));
    if (kept.size >= KEPT_STATEMENTS) {
      kept.clear();
    }
    if (sql.length <= KEPT_SQL_CHARS) {
      kept.set(sql, statement);
    }
    return statement;
  };
}

/** The driver's own `bind` is for good, so the values are passed with each call instead. */
function reusable(statement: Database.Statement): Reusable {
  const { reader } = statement;
  const columns = reader ? statement.raw().columns() : [];
  return {
    run: () => statement.run(),
    bind: (values) => ({
      reader,
      run: () => onDisk(() => statement.run(values)),
      columns: () => columns,
      raw: () => ({ all: () => onDisk(() => statement.all(values)) }),
    }),
  };
}
