import { newId } from "@/lib/base/ids";
import { addToRows, findRows, insertRows } from "@/lib/platform/db/rows";
import type { Tx } from "@/lib/platform/db/transact";
import { worstCase, worstMicros } from "../prices";
import type { Provider } from "../provider";
import { type Allowance, type Balance, decideAllowance } from "./allowance";
import type { Ceiling } from "./ledgers";
import { priceForReservation } from "./reservation-price";

export type PlannedCall = {
  runId: string;
  provider: Provider;
  model: string;
  ceilings: Ceiling[];
  /** An upper bound, from `inputBound`. */
  inputTokens: number;
  maxTokens: number;
};

export type Reserved =
  | (Extract<Allowance, { kind: "granted" }> & { reservationId: string })
  | Exclude<Allowance, { kind: "granted" }>
  | { kind: "unpriced"; message: string };

const UNUSED: Balance = { spentMicros: 0n, reservedMicros: 0n, spentTokens: 0n, reservedTokens: 0n };

/**
 * Holds a call's worst case on every ledger, or on none. The call must keep to the `maxTokens` granted, and be
 * settled however it ends. Transactions run one at a time, so nothing moves between the read and the write.
 */
export async function reserveCall(tx: Tx, call: PlannedCall): Promise<Reserved> {
  const { runId, provider, model, ceilings, inputTokens } = call;
  const reservationId = newId("reservation");
  const price = priceForReservation(reservationId, provider, model);
  const stated = ceilings.find((ceiling) => ceiling.stated && ceiling.maxMicros !== null);
  if (!price && stated) {
    const message = `Model "${model}" has no price, so Reins cannot hold it to ${stated.label}. Set one in Settings, in the prices of provider "${provider.id}" (0 is a price).`;
    return { kind: "unpriced", message };
  }

  const ids = [...new Set(ceilings.map((ceiling) => ceiling.ledger))];
  const rows = await findRows(tx, "Ledger", { id: ids });
  const balances = new Map(rows.map((row) => [row.id, row]));
  const accounts = ceilings.map((ceiling) => ({ ceiling, balance: balances.get(ceiling.ledger) ?? UNUSED }));
  const worst = price && worstCase(price, inputTokens);
  const allowance = decideAllowance(accounts, { worst, inputTokens, maxTokens: call.maxTokens });
  if (allowance.kind !== "granted") {
    return allowance;
  }

  const micros = worst && worstMicros(worst, allowance.maxTokens);
  const tokens = BigInt(inputTokens + allowance.maxTokens);
  const held = { ...UNUSED, reservedMicros: micros ?? 0n, reservedTokens: tokens, unknownCalls: 0 };
  const holds = ids.map((id) => ({ id, ...held }));
  await Promise.all([
    addToRows(tx, "Ledger", ["id"], holds),
    insertRows(tx, "Reservation", [{ id: reservationId, runId, ledgers: JSON.stringify(ids), micros, tokens }]),
  ]);
  return { ...allowance, reservationId };
}
