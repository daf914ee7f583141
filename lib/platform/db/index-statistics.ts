/*
 * Without statistics, SQLite takes each index to narrow a search to ten rows, and so will look for a goal's finished runs
 * among all finished runs. Measured statistics would change its plans as a database grows. These are fixed, so a plan
 * that a test sees on an empty database is the plan at any size.
 */
import type Database from "better-sqlite3";

/** What SQLite assumes of a table, and of one value of an index's first column. */
const TABLE_ROWS = 2 ** 20;
const FEW_ROWS = 10;

/** The columns that many rows agree on, each with the share of a table that is taken to have one value. */
const SHARES = new Map([
  // Most queries ask for what is still open.
  ["status", 1 / 100],
  ["type", 1 / 20],
  ["agentId", 1 / 10],
  ["projectId", 1 / 10],
  ["revision", 1 / 4],
  ["actorId", 1 / 10],
  ["via", 1 / 4],
  ["outcome", 1 / 10],
  ["verification", 1 / 3],
  ["simulation", 1 / 2],
]);

const INDEXES = `
  SELECT t.name AS "table", i.name AS "index", json_group_array(c.name ORDER BY c.seqno) AS columns
  FROM sqlite_schema t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
  WHERE t.type = 'table' AND NOT i."unique" GROUP BY i.name`;

/** The rows in the table, and then those that share a value of the first column, of the first two, and so on. */
function statisticsOf(columns: string[]): string {
  let rows = TABLE_ROWS;
  const narrowing = columns.map((column) => {
    const share = SHARES.get(column);
    rows = share === undefined ? Math.min(rows, FEW_ROWS) : Math.ceil(rows * share);
    return rows;
  });
  return [TABLE_ROWS, ...narrowing, "noskipscan"].join(" ");
}

/** Connections that open afterwards plan by them. */
export function writeIndexStatistics(database: Database.Database): void {
  // This makes the table that holds them, and measures nothing.
  database.exec("ANALYZE sqlite_schema; DELETE FROM sqlite_stat1");
  const insert = database.prepare("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)");
  for (const { table, index, columns } of database
    .prepare<[], Record<"table" | "index" | "columns", string>>(INDEXES)
    .all()) {
    const names: string[] = JSON.parse(columns);
    if (SHARES.has(names[0] ?? "")) {
      insert.run(table, index, statisticsOf(names));
    }
  }
}
