import { Prisma } from "@/prisma/generated/client";
import type { Tx } from "./transact";

type RowOf<Model extends Prisma.ModelName> = Prisma.TypeMap["model"][Model]["payload"]["scalars"];

/** Keeps a statement well within the number of parameters that a database takes. */
const ROWS_PER_STATEMENT = 500;

/** `createMany` for whole rows on a hot path. Prisma caches the plan of every query but that one. */
export async function insertRows<Model extends Prisma.ModelName>(
  tx: Tx,
  model: Model,
  rows: RowOf<Model>[],
): Promise<void> {
  const columns = Object.keys(Prisma[`${model}ScalarFieldEnum`]);
  const into = Prisma.raw(`"${model}" ("${columns.join('", "')}")`);
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const tuples = rows
      .slice(start, start + ROWS_PER_STATEMENT)
      .map((row) => Prisma.sql`(${Prisma.join(columns.map((column) => Reflect.get(row, column)))})`);
    await tx.$executeRaw`INSERT INTO ${into} VALUES ${Prisma.join(tuples)}`;
  }
}
