import { toUsd } from "@/lib/base/money";
import type { Reader } from "@/lib/platform/db/connection";
import { findRow } from "@/lib/platform/db/rows";
import type { Ledger } from "@/prisma/generated/client";

/** A limit on one ledger. With neither maximum, it only keeps count. */
export type Ceiling = {
  ledger: string;
  /** As it reads inside a sentence: "this goal's budget". */
  label: string;
  maxMicros: bigint | null;
  /** Stops only calls that have no price. */
  maxTokens: bigint | null;
  /** A person set `maxMicros`, so a call that cannot be held to it is refused. */
  stated: boolean;
};

export type Spend = {
  /** Null once the cost of any call is unknown. */
  usd: number | null;
  /** What counts against a ceiling: known costs, and the whole reservation of a call that reported no usage. */
  countedUsd: number;
  tokens: number;
};

const day = (date: Date): string => date.toISOString().slice(0, 10);
const month = (date: Date): string => date.toISOString().slice(0, 7);

/** Days and months are those of UTC. */
export const ledgers = {
  run: (id: string): string => `run:${id}`,
  unit: (id: string): string => `unit:${id}`,
  goal: (id: string): string => `goal:${id}`,
  replay: (id: string): string => `replay:${id}`,
  agentDay: (id: string, date: Date): string => `agent:${id}:${day(date)}`,
  agentMonth: (id: string, date: Date): string => `agent:${id}:${month(date)}`,
  instanceDay: (date: Date): string => `instance:${day(date)}`,
  instanceMonth: (date: Date): string => `instance:${month(date)}`,
};

/** Calls still in flight are left out. */
function spendIn(row: Ledger | null): Spend {
  const countedUsd = toUsd(row?.spentMicros ?? 0n);
  return { usd: row?.unknownCalls ? null : countedUsd, countedUsd, tokens: Number(row?.spentTokens ?? 0) };
}

export async function spendOn(reader: Reader, id: string): Promise<Spend> {
  return spendIn(await findRow(reader, "Ledger", { id }));
}

/** Has an entry for each of `ids`, used or not. */
export async function spendOf(reader: Reader, ids: string[]): Promise<Map<string, Spend>> {
  const spend = new Map(ids.map((id) => [id, spendIn(null)]));
  for (const row of await reader.ledger.findMany({ where: { id: { in: ids } } })) {
    spend.set(row.id, spendIn(row));
  }
  return spend;
}
