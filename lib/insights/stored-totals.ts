/*
 * The totals of each past day and month are stored, so a period costs what its months do, and not what its runs do.
 * The database deletes a row in the transaction that changes what it counted, so a row that is there is right. Whatever
 * has no row is counted from the records.
 */
import { newId } from "@/lib/base/ids";
import { DAY_MS } from "@/lib/base/time-units";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import type { SpanUnit } from "@/prisma/generated/enums";
import { findingsIn } from "./facts";
import { dayOf, type Span, spanOf } from "./period";
import { summary, Totals } from "./totals";

type Storable = Span & { unit: SpanUnit };

/** It takes what is stored by the first of `units`, fills the gaps by the next, and counts what is then left. */
async function gather(totals: Totals, span: Span, [unit, ...shorter]: SpanUnit[]): Promise<void> {
  if (span.since === span.before) {
    return;
  }
  if (unit === undefined) {
    for await (const finding of findingsIn(span)) {
      totals.add(finding);
    }
    return;
  }
  const rows = await db().spanTotals.findMany({
    where: { unit, since: { gte: span.since }, before: { gt: span.since, lte: span.before } },
    orderBy: { before: "asc" },
  });
  let { since } = span;
  for (const row of rows) {
    if (row.totals !== null) {
      await gather(totals, { since, before: row.since }, shorter);
      totals.merge(fromJson(summary, row.totals));
      since = row.before;
    }
  }
  await gather(totals, { since, before: span.before }, shorter);
}

export async function totalsOf(span: Span, units: SpanUnit[] = ["month", "day"]): Promise<Totals> {
  const totals = new Totals();
  await gather(totals, span, units);
  return totals;
}

/** Each whole day from that of `first` up to `now`, oldest first, and each month after its last day. */
function* spansBetween(first: Date, now: Date): Generator<Storable> {
  for (let startMs = Date.parse(dayOf(first)); startMs + DAY_MS <= now.getTime(); startMs += DAY_MS) {
    const endMs = startMs + DAY_MS;
    yield { unit: "day", ...spanOf(startMs, endMs) };
    if (new Date(endMs).getUTCDate() === 1) {
      yield { unit: "month", ...spanOf(new Date(startMs).setUTCDate(1), endMs) };
    }
  }
}

/** The counting holds up no writer. If one changes the span meanwhile, the claim is gone, and nothing is stored. */
async function store(span: Storable): Promise<void> {
  const key = { before: span.before, unit: span.unit };
  const claim = newId("claim");
  await transact((tx) =>
    tx.spanTotals.upsert({ where: { before_unit: key }, create: { ...span, claim }, update: { claim } }),
  );
  const totals = JSON.stringify((await totalsOf(span, ["day"])).summary());
  await transact((tx) => tx.spanTotals.updateMany({ where: { ...key, claim }, data: { totals } }));
}

/** Stores the totals of each day and month that is over and has none. */
export async function storeTotals(now: Date, stop: AbortSignal): Promise<void> {
  const first = await db().run.findFirst({ orderBy: { id: "asc" }, select: { createdAt: true } });
  const rows = await db().spanTotals.findMany({
    where: { totals: { not: null } },
    select: { before: true, unit: true },
  });
  const stored = new Set(rows.map(({ before, unit }) => before + unit));
  for (const span of spansBetween(first?.createdAt ?? now, now)) {
    stop.throwIfAborted();
    if (!stored.has(span.before + span.unit)) {
      await store(span);
    }
  }
}
