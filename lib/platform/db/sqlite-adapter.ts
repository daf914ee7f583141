import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Database from "better-sqlite3";
import { z } from "zod";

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
    Object.assign(client, { prepare: remembering(client.prepare.bind(client)) });
    return Object.assign(adapter, { getConnectionInfo: () => CONNECTION });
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
      run: () => statement.run(values),
      columns: () => columns,
      raw: () => ({ all: () => statement.all(values) }),
    }),
  };
}
