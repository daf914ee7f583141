import Database from "better-sqlite3";
import { z } from "zod";
import { migrations } from "@/prisma/generated/migrations";
import type { Reader } from "../db/connection";
import type { Store } from "../db/store";

type Row = Record<string, unknown>;
type Table = { name: string; key: string[]; parents: string[] };
type Delegate = { findMany(query: object): Promise<Row[]>; createMany(query: { data: Row[] }): Promise<unknown> };

/** Few enough that a batch of the longest rows still fits in memory. */
const BATCH = 200;

const NO_LIMIT = { timeout: 2 ** 31 - 1, maxWait: 60_000 };

const names = z.array(z.string());

/** Every table, after those that it refers to. The migrations say which there are, so none can be forgotten. */
export function tablesInOrder(): Table[] {
  const empty = new Database(":memory:").exec(migrations.join(";"));
  const column = (sql: string, ...values: string[]): string[] => names.parse(empty.prepare(sql).pluck().all(values));
  const ordered = new Map<string, Table>();
  const visit = (name: string): void => {
    const key = column("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", name);
    const parents = column('SELECT "table" FROM pragma_foreign_key_list(?)', name);
    parents.forEach(visit);
    ordered.set(name, { name, key, parents });
  };
  // A worker's row is a lease, which means nothing in a copy. A text index is a virtual table, and is built anew.
  column(
    "SELECT name FROM pragma_table_list WHERE type = 'table' AND name <> 'Worker' AND name NOT GLOB 'sqlite_*' ORDER BY name",
  ).forEach(visit);
  empty.close();
  return [...ordered.values()];
}

function delegateOf(client: Reader, { name }: Table): Delegate {
  return Reflect.get(client, name.charAt(0).toLowerCase() + name.slice(1));
}

/** The rows that sort after `last`, in a form that lets the database start from the key's index. */
function after([column, ...rest]: string[], last: Row): object {
  if (column === undefined) {
    return { OR: [] };
  }
  const beyond = { [column]: { gt: last[column] } };
  return rest.length === 0 ? beyond : { [column]: { gte: last[column] }, OR: [beyond, after(rest, last)] };
}

export async function* batchesOf(client: Reader, table: Table): AsyncGenerator<Row[]> {
  const orderBy = table.key.map((column) => ({ [column]: "asc" }));
  let last: Row | undefined;
  do {
    const rows = await delegateOf(client, table).findMany({
      where: last && after(table.key, last),
      orderBy,
      take: BATCH,
    });
    yield rows;
    last = rows[BATCH - 1];
  } while (last);
}

/** Copies one moment of `from` into `to`, which must be empty, all or nothing. Returns how many rows that was. */
export function copyTables(from: Store, to: Store): Promise<number> {
  const oneMoment = { ...NO_LIMIT, isolationLevel: "Serializable" } as const;
  const copy = async (source: Reader, target: Reader): Promise<number> => {
    to.taps.writer.attach(target);
    await to.cluster?.enter(target);
    let count = 0;
    for (const table of tablesInOrder()) {
      if ((await delegateOf(target, table).findMany({ take: 1 })).length > 0) {
        throw new Error("The database that is to take the copy is not empty. Give an empty one.");
      }
      for await (const data of batchesOf(source, table)) {
        await delegateOf(target, table).createMany({ data });
        count += data.length;
      }
    }
    return count;
  };
  return from.reader.$transaction(
    (source) => to.writer.$transaction((target) => copy(source, target), NO_LIMIT),
    oneMoment,
  );
}
