import { PrismaPg } from "@prisma/adapter-pg";
import type { SqlQuery, SqlQueryable } from "@prisma/driver-adapter-utils";
import type { Pool } from "pg";
import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { Outage } from "../outage";
import { escapeText, unescapeText } from "./text";

const KEPT_STATEMENTS = 1000;

/** A longer statement lists a great many rows or ids, and is unlikely to come again. */
const KEPT_SQL_CHARS = 4000;

/** A refusal of the statement itself, by its SQLSTATE. The rest are faults of the connection, the server or its disk. */
const refusal = z.object({
  cause: z.object({ originalCode: z.string().regex(/^(?!08|53|57P|58|25P03)[0-9A-Z]{5}$/) }),
});

/** Prisma's adapter, with text that may hold NUL, statements that are planned once, and outages told from faults. */
export class PostgresAdapter extends PrismaPg {
  constructor(pool: Pool) {
    super(pool, { statementNameGenerator: statementNamer() });
  }

  override async connect(): ReturnType<PrismaPg["connect"]> {
    const adapter = await super.connect();
    const start = adapter.startTransaction.bind(adapter);
    adapter.startTransaction = async (level) => guarded(await start(level).catch(asOutage));
    return guarded(adapter);
  }
}

/** The driver takes an empty name as none. */
function statementNamer(): (query: SqlQuery) => string {
  const names = new Map<string, string>();
  return ({ sql }) => {
    if (!names.has(sql) && names.size < KEPT_STATEMENTS && sql.length <= KEPT_SQL_CHARS) {
      names.set(sql, `reins${names.size}`);
    }
    return names.get(sql) ?? "";
  };
}

function asOutage(cause: unknown): never {
  throw refusal.safeParse(cause).success ? cause : new Outage(`PostgreSQL failed: ${messageOf(cause)}`, { cause });
}

function mapText<Value>(values: Value[], change: (text: string) => string): (Value | string)[] {
  return values.map((value) => (typeof value === "string" ? change(value) : value));
}

function guarded<Target extends SqlQueryable>(target: Target): Target {
  const read = target.queryRaw.bind(target);
  const execute = target.executeRaw.bind(target);
  const escaped = (query: SqlQuery): SqlQuery => ({ ...query, args: mapText(query.args, escapeText) });
  target.executeRaw = (query) => execute(escaped(query)).catch(asOutage);
  target.queryRaw = async (query) => {
    const result = await read(escaped(query)).catch(asOutage);
    return { ...result, rows: result.rows.map((row) => mapText(row, unescapeText)) };
  };
  return target;
}
