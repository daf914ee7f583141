import { chargeReported, type Report } from "@/lib/models/budget/charge-reported";
import { transact } from "@/lib/platform/db/transact";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { ceilingsOf } from "../../bounds";
import { budgetFailure } from "../../reserve";
import type { RunSession } from "../../session";

/** Fails the run if a ceiling is reached. The charge is not fenced, since the money is gone whoever holds the run. */
export async function charge(session: RunSession, report: Report): Promise<void> {
  const overrun = await transact(async (tx) => {
    const ceilings = ceilingsOf(session.run, session.definition, await loadInstanceSettings(tx), new Date());
    return chargeReported(tx, ceilings, report);
  });
  if (overrun) {
    throw budgetFailure(session, overrun.ledger, overrun.message);
  }
}
