import { formatUsd, toUsd } from "@/lib/base/money";
import type { Ledger } from "@/prisma/generated/client";
import { affordableOutput, type WorstCase } from "../prices";
import type { Ceiling } from "./ledgers";

export type Balance = Pick<Ledger, "spentMicros" | "reservedMicros" | "spentTokens" | "reservedTokens">;

export type Account = { ceiling: Ceiling; balance: Balance };

/** `worst` is null for a model with no price. */
export type Ask = { worst: WorstCase | null; inputTokens: number; maxTokens: number };

/** `limitedBy` is the ceiling that shrank the allowance, if one did. */
export type Allowance =
  | { kind: "granted"; maxTokens: number; limitedBy: Ceiling | null }
  | { kind: "wait" }
  | { kind: "exhausted"; ledger: string; message: string };

/** A reply with less room than this would only pay for its input and be cut off. */
const FEWEST_OUTPUT_TOKENS = 64;

/** What is spent stays spent, so it shrinks or stops a call. What is only reserved may come back, so it delays one. */
export function decideAllowance(accounts: Account[], ask: Ask): Allowance {
  let maxTokens = ask.maxTokens;
  let limitedBy: Ceiling | null = null;
  for (const account of accounts) {
    const { spentMicros, spentTokens } = account.balance;
    const room = outputRoom(account.ceiling, ask, spentMicros, spentTokens);
    if (room < Math.min(ask.maxTokens, FEWEST_OUTPUT_TOKENS)) {
      return { kind: "exhausted", ledger: account.ceiling.ledger, message: explain(account, ask) };
    }
    if (room < maxTokens) {
      maxTokens = room;
      limitedBy = account.ceiling;
    }
  }
  const crowded = accounts.some(({ ceiling, balance }) => {
    const micros = balance.spentMicros + balance.reservedMicros;
    const tokens = balance.spentTokens + balance.reservedTokens;
    return outputRoom(ceiling, ask, micros, tokens) < maxTokens;
  });
  return crowded ? { kind: "wait" } : { kind: "granted", maxTokens, limitedBy };
}

function outputRoom({ maxMicros, maxTokens }: Ceiling, ask: Ask, takenMicros: bigint, takenTokens: bigint): number {
  if (ask.worst && maxMicros !== null) {
    return affordableOutput(ask.worst, maxMicros > takenMicros ? maxMicros - takenMicros : 0n);
  }
  if (!ask.worst && maxTokens !== null) {
    return Number(maxTokens - takenTokens) - ask.inputTokens;
  }
  return Number.POSITIVE_INFINITY;
}

function explain({ ceiling, balance }: Account, ask: Ask): string {
  const cause = `The next model call might not fit in ${ceiling.label}`;
  if (ask.worst) {
    const [spent, most] = [balance.spentMicros, ceiling.maxMicros ?? 0n].map((micros) => formatUsd(toUsd(micros)));
    return `${cause}: ${spent} of ${most} is spent. Raise it to continue.`;
  }
  const [used, most] = [balance.spentTokens, ceiling.maxTokens ?? 0n].map((tokens) => tokens.toLocaleString("en-US"));
  return `${cause}: ${used} of ${most} tokens are used. To continue, set a price for the model (0 is a price).`;
}
