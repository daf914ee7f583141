import { setImmediate } from "node:timers/promises";
import { encodeTime } from "ulid";
import { DAY_MS } from "@/lib/base/time-units";

const ROWS_PER_READ = 500;

/** A stretch of time, with its bounds written as an id states its time. */
export type Span = { since: string; before: string };

/** Whole days of UTC, as the ledgers have them. */
export type Period = Span & { days: Date[] };

type Window = { where: { id: { gt: string; lt: string } }; orderBy: { id: "asc" }; take: number };

export function dayOf(date: Date): string {
  return date.toISOString().slice(0, 10);
}

export function spanOf(startMs: number, endMs: number): Span {
  return { since: encodeTime(startMs).toLowerCase(), before: encodeTime(endMs).toLowerCase() };
}

export function periodOf(length: number, lastDay = dayOf(new Date())): Period {
  const endMs = Date.parse(lastDay) + DAY_MS;
  const startMs = endMs - length * DAY_MS;
  const days = Array.from({ length }, (_, index) => new Date(startMs + index * DAY_MS));
  return { ...spanOf(startMs, endMs), days };
}

/** An id begins with the time of its making, so a span is a range of the primary key, and needs no index. */
export async function* madeIn<Row extends { id: string }>(
  { since, before }: Span,
  prefix: string,
  read: (window: Window) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  let after: string | undefined = `${prefix}_${since}`;
  while (after !== undefined) {
    const window: Window = {
      where: { id: { gt: after, lt: `${prefix}_${before}` } },
      orderBy: { id: "asc" },
      take: ROWS_PER_READ,
    };
    const rows = await read(window);
    yield rows;
    // SQLite answers synchronously, so a long span would hold up every other request.
    await setImmediate();
    after = rows[ROWS_PER_READ - 1]?.id;
  }
}

/** Keeps a list within the number of parameters that a database takes. */
export function inBatches<Item>(items: Item[]): Item[][] {
  const length = Math.ceil(items.length / ROWS_PER_READ);
  return Array.from({ length }, (_, index) => items.slice(index * ROWS_PER_READ, (index + 1) * ROWS_PER_READ));
}
