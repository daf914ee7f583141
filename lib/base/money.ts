import { z } from "zod";

const MICROS_PER_USD = 1_000_000;

export const usd = z.number().min(0).max(1_000_000);

export function toMicros(dollars: number): bigint {
  return BigInt(Math.round(dollars * MICROS_PER_USD));
}

export function toUsd(micros: bigint): number {
  return Number(micros) / MICROS_PER_USD;
}

/** An unknown cost never reads as $0, and neither does a small one. */
export function formatUsd(dollars: number | null): string {
  if (dollars === null) {
    return "unknown";
  }
  const maximumFractionDigits = dollars < 0.01 ? 6 : 4;
  return dollars.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits });
}
