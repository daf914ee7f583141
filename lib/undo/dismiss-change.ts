import type { Actor } from "@/lib/access/actor";
import { ReinsError } from "@/lib/base/errors";
import { transact } from "@/lib/platform/db/transact";
import { addReceipt, loadChange, markStep, moveChange, whoActedOn } from "./change";
import { awaitingPerson, stepsFor } from "./states";

/** Leaves the sources as they are. An uncertain step is let go, which lifts its hold, and never counts as applied. */
export function dismissChange(actor: Actor, id: string, notes?: string): Promise<void> {
  return transact(async (tx) => {
    const change = await loadChange(tx, id);
    if (!awaitingPerson.includes(change.status) || change.dismissedBy !== null) {
      const who = await whoActedOn(tx, change);
      throw new ReinsError(
        "conflict",
        `This change is not waiting for a person, so there is nothing to dismiss.${who}`,
      );
    }
    for (const step of stepsFor("reconcile", change.steps)) {
      if (!notes) {
        throw new ReinsError("invalid_input", "notes: A write is still uncertain. Say what you found at the source.");
      }
      await markStep(tx, step, { status: "abandoned" });
      await addReceipt(tx, step, { action: "reconcile", outcome: "abandoned", detail: notes, confirmedBy: actor.name });
    }
    const status = change.status === "draft" ? "draft" : "partial";
    const reason = notes || change.reason || (status === "draft" ? "Nothing was written." : null);
    await moveChange(tx, change, status, { reason, dismissedBy: actor.name, by: actor });
  });
}
