import { z } from "zod";
import { singleton } from "@/lib/base/singleton";
import { peers } from "@/lib/platform/db/peers";
import { deleteRows, updateRows } from "@/lib/platform/db/rows";
import { fromJson } from "@/lib/platform/db/stored";
import { type Outbox, post, type Tx } from "@/lib/platform/db/transact";
import type { Reservation } from "@/prisma/generated/client";
import type { Usage } from "../messages";
import { costOf } from "../prices";
import type { Provider } from "../provider";
import { priceForReservation } from "./reservation-price";

/** "refused" is a call that the provider did not bill, and "unknown" one that it may have billed in full. */
export type CallOutcome = { provider: Provider; model: string; usage: Usage } | "refused" | "unknown";

/** `micros` is null when the cost is unknown. */
type Charge = { micros: bigint | null; tokens: bigint };

const ledgerIds = z.array(z.string());

const waiters = singleton("settlement-waiters", () => {
  peers.on("message", ({ kind }) => (kind === "settled" || kind === "missed") && wakeWaiters());
  return new Set<() => void>();
});

function wakeWaiters(): void {
  for (const wake of waiters) {
    wake();
  }
}

const settlements: Outbox<string> = {
  name: "Settlements",
  write: () => Promise.resolve(),
  committed: wakeWaiters,
  toPeers: () => [{ kind: "settled" }],
};

/** Returns the micro-dollars charged, or null when that is unknown. A reservation already settled changes nothing. */
export async function settleCall(tx: Tx, reservationId: string, outcome: CallOutcome): Promise<bigint | null> {
  const [reservation] = await deleteRows(tx, "Reservation", { id: reservationId });
  return reservation ? settle(tx, reservation, outcome) : null;
}

/** For a run that crashed or was cancelled during a call. */
export async function forfeitReservations(tx: Tx, runId: string): Promise<void> {
  for (const reservation of await deleteRows(tx, "Reservation", { runId })) {
    await settle(tx, reservation, "unknown");
  }
}

/**
 * Resolves once a settlement commits, or rejects with the signal's reason. Ask before reserving, so that none slips
 * by in between; the promise may be dropped if there turns out to be nothing to wait for.
 */
export function nextSettlement(signal: AbortSignal): Promise<void> {
  const settled = new Promise<void>((resolve, reject) => {
    signal.throwIfAborted();
    const wake = (): void => {
      waiters.delete(wake);
      signal.removeEventListener("abort", wake);
      if (signal.aborted) {
        reject(signal.reason);
      } else {
        resolve();
      }
    };
    waiters.add(wake);
    signal.addEventListener("abort", wake);
  });
  settled.catch(() => undefined);
  return settled;
}

async function settle(tx: Tx, reservation: Reservation, outcome: CallOutcome): Promise<bigint | null> {
  const { micros, tokens } = chargeFor(reservation, outcome);
  const held = reservation.micros ?? 0n;
  const change = {
    reservedMicros: { increment: -held },
    reservedTokens: { increment: -reservation.tokens },
    spentMicros: { increment: micros ?? held },
    spentTokens: { increment: tokens },
    unknownCalls: { increment: micros === null ? 1 : 0 },
  };
  await updateRows(tx, "Ledger", { id: fromJson(ledgerIds, reservation.ledgers) }, change);
  post(tx, settlements, reservation.id);
  return micros;
}

function chargeFor(reservation: Reservation, outcome: CallOutcome): Charge {
  if (outcome === "refused") {
    return { micros: 0n, tokens: 0n };
  }
  if (outcome === "unknown") {
    return { micros: null, tokens: reservation.tokens };
  }
  const { provider, model, usage } = outcome;
  const price = priceForReservation(reservation.id, provider, model);
  return { micros: price && costOf(price, usage), tokens: BigInt(usage.input_tokens + usage.output_tokens) };
}
