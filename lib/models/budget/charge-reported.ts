import { formatUsd, toUsd } from "@/lib/base/money";
import type { Tx } from "@/lib/platform/db/transact";
import type { Ceiling } from "./ledgers";

export type Overrun = { ledger: string; message: string };

/** The start of an outside agent's work, whose true cost nobody will know, or a cost that it has reported since. */
export type Report = "started" | { micros: bigint };

/**
 * Charges spending that could not be reserved, and so may pass a ceiling. Returns the first ceiling that is passed,
 * or, at a start, that has nothing left.
 */
export async function chargeReported(tx: Tx, ceilings: Ceiling[], report: Report): Promise<Overrun | null> {
  const [spentMicros, unknownCalls] = report === "started" ? [0n, 1] : [report.micros, 0];
  const overruns: Overrun[] = [];
  for (const { ledger, label, maxMicros } of ceilings) {
    const row = await tx.ledger.upsert({
      where: { id: ledger },
      create: { id: ledger, spentMicros, unknownCalls },
      update: { spentMicros: { increment: spentMicros }, unknownCalls: { increment: unknownCalls } },
    });
    if (maxMicros !== null && (report === "started" ? row.spentMicros >= maxMicros : row.spentMicros > maxMicros)) {
      const figures = `${formatUsd(toUsd(row.spentMicros))} of ${formatUsd(toUsd(maxMicros))}`;
      overruns.push({ ledger, message: `Nothing is left of ${label}: ${figures} is spent. Raise it to continue.` });
    }
  }
  return overruns[0] ?? null;
}
