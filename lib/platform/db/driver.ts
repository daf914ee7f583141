/*
 * Prisma's client spends six times as long on a simple query as SQLite does, and every run makes dozens of them. Those
 * go straight to the driver adapter under the client, on the same connection and in the same transaction.
 */
import {
  type ArgType,
  type ColumnType,
  ColumnTypeEnum,
  type SqlDriverAdapter,
  type SqlDriverAdapterFactory,
  type SqlQuery,
  type SqlQueryable,
  type Transaction,
} from "@prisma/driver-adapter-utils";
import { singleton } from "@/lib/base/singleton";
import type { Prisma } from "@/prisma/generated/client";

type Client = Prisma.TransactionClient;

/** Both adapters tell a value's type from the value, unless it comes as text. */
const AS_GIVEN: ArgType = { scalarType: "unknown", arity: "scalar" };

const drivers = singleton("db.drivers", () => new WeakMap<Client, SqlQueryable>());

/** Stands between a client and its adapter, and keeps hold of what the client is given. */
export class Tap implements SqlDriverAdapterFactory {
  readonly provider: SqlDriverAdapterFactory["provider"];
  readonly adapterName: string;
  /** The connection, and then the newest transaction on it. */
  #newest: SqlQueryable | undefined;

  constructor(private readonly factory: SqlDriverAdapterFactory) {
    this.provider = factory.provider;
    this.adapterName = factory.adapterName;
  }

  async connect(): Promise<SqlDriverAdapter> {
    const connection = await this.factory.connect();
    const start = connection.startTransaction.bind(connection);
    connection.startTransaction = async (level) => {
      const transaction = this.#watched(await start(level));
      this.#newest = transaction;
      return transaction;
    };
    this.#newest = connection;
    return connection;
  }

  /** Gives the driver to a client that has just connected, or to a transaction that has just begun. */
  attach(client: Client): void {
    if (this.#newest) {
      drivers.set(client, this.#newest);
    }
  }

  /** The client ends a transaction that runs out of time. A statement that came after would commit by itself. */
  #watched(transaction: Transaction): Transaction {
    let isOpen = true;
    const whileOpen =
      <Result>(send: (query: SqlQuery) => Promise<Result>) =>
      (query: SqlQuery): Promise<Result> => {
        if (!isOpen && query.sql !== "ROLLBACK") {
          return Promise.reject(new Error("The transaction has ended."));
        }
        isOpen &&= query.sql !== "COMMIT" && query.sql !== "ROLLBACK";
        return send(query);
      };
    transaction.queryRaw = whileOpen(transaction.queryRaw.bind(transaction));
    transaction.executeRaw = whileOpen(transaction.executeRaw.bind(transaction));
    return transaction;
  }
}

function driverOf(client: Client): SqlQueryable {
  const driver = drivers.get(client);
  if (!driver) {
    throw new Error("Only db() and the transactions of transact() can take a statement.");
  }
  return driver;
}

function queryFor({ provider }: SqlQueryable, statement: Prisma.Sql): SqlQuery {
  const args = statement.values;
  return { sql: provider === "postgres" ? statement.text : statement.sql, args, argTypes: args.map(() => AS_GIVEN) };
}

function decode(value: unknown, type: ColumnType | undefined): unknown {
  if (value === null) {
    return null;
  }
  switch (type) {
    case ColumnTypeEnum.Boolean:
      return Boolean(value);
    case ColumnTypeEnum.DateTime:
      return new Date(String(value));
    case ColumnTypeEnum.Int64:
      return BigInt(String(value));
    default:
      return value;
  }
}

/** `$queryRaw`, without the client. A column comes as the client would give it. */
export async function query<Result extends object>(client: Client, statement: Prisma.Sql): Promise<Result[]> {
  const driver = driverOf(client);
  const { columnNames, columnTypes, rows } = await driver.queryRaw(queryFor(driver, statement));
  return rows.map((values) => {
    const row: Result = Object();
    columnNames.forEach((name, index) => {
      Reflect.set(row, name, decode(values[index], columnTypes[index]));
    });
    return row;
  });
}

/** `$executeRaw`, without the client. */
export function execute(client: Client, statement: Prisma.Sql): Promise<number> {
  const driver = driverOf(client);
  return driver.executeRaw(queryFor(driver, statement));
}
