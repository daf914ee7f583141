/*
 * The plain statements of a run's path, typed by the schema and sent to the driver. They know no relations, and set no
 * `@updatedAt` or `now()` by themselves. Any other query belongs to Prisma's client.
 */
import { Prisma } from "@/prisma/generated/client";
import type { Reader } from "./connection";
import { execute, query } from "./driver";
import type { Tx } from "./transact";

type Model = Prisma.ModelName;
type Row<M extends Model> = Prisma.TypeMap["model"][M]["payload"]["scalars"];
type Column<M extends Model> = keyof Row<M> & string;
type NewRow<M extends Model> = Prisma.TypeMap["model"][M]["operations"]["createMany"]["args"]["data"] & Partial<Row<M>>;

/** Each column equals its value, or one of its list. */
type Where<M extends Model> = { [C in keyof Row<M>]?: Row<M>[C] | readonly NonNullable<Row<M>[C]>[] };

/** A column that is undefined stays as it is. */
export type Change<M extends Model> = {
  [C in keyof Row<M>]?: Row<M>[C] | (Row<M>[C] extends number | bigint ? { increment: Row<M>[C] } : never);
};

type Reading<M extends Model, C> = { columns?: readonly C[]; orderBy?: Column<M>; take?: number };

/** Keeps a statement well within the number of parameters that a database takes. */
const ROWS_PER_STATEMENT = 500;

const { empty, join, raw, sql } = Prisma;

function names(list: readonly string[]): Prisma.Sql {
  return raw(`"${list.join('", "')}"`);
}

function name(one: string): Prisma.Sql {
  return raw(`"${one}"`);
}

function columnsOf(model: Model): string[] {
  return Object.keys(Prisma[`${model}ScalarFieldEnum`]);
}

const columnLists = new Map<Model, Prisma.Sql>();

function allColumns(model: Model): Prisma.Sql {
  return columnLists.getOrInsertComputed(model, () => names(columnsOf(model)));
}

function definedIn(values: object): [string, unknown][] {
  return Object.entries(values).filter(([, value]) => value !== undefined);
}

function condition([column, value]: [string, unknown]): Prisma.Sql {
  if (Array.isArray(value)) {
    return value.length === 0 ? sql`1 = 0` : sql`${name(column)} IN (${join(value)})`;
  }
  return value === null ? sql`${name(column)} IS NULL` : sql`${name(column)} = ${value}`;
}

function matching(where: object): Prisma.Sql {
  return join(Object.entries(where).map(condition), " AND ");
}

function assignment([column, value]: [string, unknown]): Prisma.Sql {
  const isIncrement = typeof value === "object" && value !== null && "increment" in value;
  return isIncrement ? sql`${name(column)} = ${name(column)} + ${value.increment}` : sql`${name(column)} = ${value}`;
}

function updating(model: Model, where: object, change: object): Prisma.Sql {
  return sql`UPDATE ${name(model)} SET ${join(definedIn(change).map(assignment))} WHERE ${matching(where)}`;
}

function* inserting(model: Model, rows: object[]): Generator<Prisma.Sql> {
  const columns = columnsOf(model);
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const tuples = rows
      .slice(start, start + ROWS_PER_STATEMENT)
      .map((row) => sql`(${join(columns.map((column) => Reflect.get(row, column)))})`);
    yield sql`INSERT INTO ${name(model)} (${names(columns)}) VALUES ${join(tuples)}`;
  }
}

export function findRows<M extends Model, C extends Column<M> = Column<M>>(
  reader: Reader,
  model: M,
  where: Where<M>,
  { columns, orderBy, take }: Reading<M, C> = {},
): Promise<Pick<Row<M>, C>[]> {
  const order = orderBy ? sql` ORDER BY ${name(orderBy)}` : empty;
  // SQLite compiles a statement again whenever a LIMIT parameter is bound.
  const limit = take === undefined ? empty : raw(` LIMIT ${take}`);
  const selected = columns ? names(columns) : allColumns(model);
  return query(reader, sql`SELECT ${selected} FROM ${name(model)} WHERE ${matching(where)}${order}${limit}`);
}

export async function findRow<M extends Model, C extends Column<M> = Column<M>>(
  reader: Reader,
  model: M,
  where: Where<M>,
  columns?: readonly C[],
): Promise<Pick<Row<M>, C> | null> {
  return (await findRows(reader, model, where, { columns, take: 1 }))[0] ?? null;
}

/** A column that is left out gets the database's default. */
export async function insertRow<M extends Model>(tx: Tx, model: M, values: NewRow<M>): Promise<Row<M>> {
  const given = definedIn(values);
  const insert = sql`INSERT INTO ${name(model)} (${names(given.map(([column]) => column))})`;
  const [row] = await query<Row<M>>(
    tx,
    sql`${insert} VALUES (${join(given.map(([, value]) => value))}) RETURNING ${allColumns(model)}`,
  );
  if (!row) {
    throw new Error(`No ${model} was stored.`);
  }
  return row;
}

export async function insertRows<M extends Model>(tx: Tx, model: M, rows: Row<M>[]): Promise<void> {
  for (const statement of inserting(model, rows)) {
    await execute(tx, statement);
  }
}

/** Adds each row's numbers to those of the row with the same key, or else stores it. Returns the sums, in any order. */
export async function addToRows<M extends Model>(
  tx: Tx,
  model: M,
  key: Column<M>[],
  rows: Row<M>[],
): Promise<Row<M>[]> {
  const keyed = new Set<string>(key);
  const sums = columnsOf(model)
    .filter((column) => !keyed.has(column))
    .map((column) => `"${column}" = "${model}"."${column}" + excluded."${column}"`);
  const otherwise = sql`ON CONFLICT (${names(key)}) DO UPDATE SET ${raw(sums.join(", "))}`;
  const stored: Row<M>[] = [];
  for (const statement of inserting(model, rows)) {
    stored.push(...(await query<Row<M>>(tx, sql`${statement} ${otherwise} RETURNING ${allColumns(model)}`)));
  }
  return stored;
}

/** Null if no row matches. */
export async function updateRow<M extends Model>(
  tx: Tx,
  model: M,
  where: Where<M>,
  change: Change<M>,
): Promise<Row<M> | null> {
  const [row] = await query<Row<M>>(tx, sql`${updating(model, where, change)} RETURNING ${allColumns(model)}`);
  return row ?? null;
}

export function updateRows<M extends Model>(tx: Tx, model: M, where: Where<M>, change: Change<M>): Promise<number> {
  return execute(tx, updating(model, where, change));
}

export function deleteRows<M extends Model>(tx: Tx, model: M, where: Where<M>): Promise<Row<M>[]> {
  return query(tx, sql`DELETE FROM ${name(model)} WHERE ${matching(where)} RETURNING ${allColumns(model)}`);
}
