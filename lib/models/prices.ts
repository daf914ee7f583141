import { calcPrice, findProvider, type ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "./messages";
import type { Provider } from "./provider";
import type { StatedPrice } from "./schema";

/** Whole picodollars a token, which keeps every sum exact. A tier prices the whole call once its input exceeds `above`. */
type Rate = { base: number; tiers: { above: number; picos: number }[] };

export type Price = { input: Rate; output: Rate; cacheRead: Rate; cacheWrite: Rate; requestPicos: bigint };

/** The most that a call can cost: `fixed` for its input, and `perOutputToken` for each token that it may write. */
export type WorstCase = { fixed: bigint; perOutputToken: bigint };

type Priced = Pick<Provider, "kind" | "baseUrl" | "prices">;

const PICOS_PER_MICRO = 1_000_000n;
const ANTHROPIC_CACHE_WRITE_PREMIUM = 1.25;

export function priceOf(provider: Priced, model: string, at = new Date()): Price | null {
  if (provider.kind === "scripted") {
    return toPrice({ input_mtok: 0, output_mtok: 0 });
  }
  const stated = Object.hasOwn(provider.prices, model) ? provider.prices[model] : undefined;
  return toPrice(stated ? fromStated(stated, provider) : fromTable(provider, model, at));
}

function fromStated(stated: StatedPrice, { kind }: Priced): ModelPrice {
  const premium = kind === "anthropic" ? ANTHROPIC_CACHE_WRITE_PREMIUM : 1;
  return {
    input_mtok: stated.input_per_mtok,
    output_mtok: stated.output_per_mtok,
    cache_read_mtok: stated.cache_read_per_mtok,
    cache_write_mtok: stated.cache_write_per_mtok ?? stated.input_per_mtok * premium,
  };
}

/** A model's name says nothing of who serves it, so a compatible server at an unknown address has no price. */
function fromTable({ kind, baseUrl }: Priced, model: string, timestamp: Date): ModelPrice {
  const seller = baseUrl === null ? undefined : findProvider({ providerApiUrl: baseUrl })?.id;
  if (seller === undefined && kind === "openai_compatible") {
    return {};
  }
  return calcPrice({}, model.replace(/^models\//, ""), { providerId: seller ?? kind, timestamp })?.model_price ?? {};
}

function toPrice(listed: ModelPrice): Price | null {
  const { input_mtok: input, output_mtok: output, requests_kcount: perThousandRequests } = listed;
  if (input === undefined || output === undefined) {
    return null;
  }
  return {
    input: toRate(input),
    output: toRate(output),
    cacheRead: toRate(listed.cache_read_mtok ?? input),
    cacheWrite: toRate(listed.cache_write_mtok ?? input),
    requestPicos: BigInt(toRate(perThousandRequests ?? 0).base) * 1000n,
  };
}

function toRate(perMillion: NonNullable<ModelPrice[string]>): Rate {
  const { base, tiers } = typeof perMillion === "number" ? { base: perMillion, tiers: [] } : perMillion;
  const picos = (dollars: number): number => Math.round(dollars * 1_000_000);
  return {
    base: picos(base),
    tiers: tiers.map((tier) => ({ above: tier.start, picos: picos(tier.price) })).sort((a, b) => a.above - b.above),
  };
}

/** In micro-dollars, rounded up. */
export function costOf(price: Price, usage: Usage): bigint {
  const charge = (rate: Rate, tokens: number): bigint =>
    BigInt(tokens) * BigInt(rate.tiers.findLast((tier) => usage.input_tokens > tier.above)?.picos ?? rate.base);
  const uncached = Math.max(0, usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens);
  return roundUp(
    price.requestPicos +
      charge(price.input, uncached) +
      charge(price.cacheRead, usage.cache_read_tokens) +
      charge(price.cacheWrite, usage.cache_write_tokens) +
      charge(price.output, usage.output_tokens),
  );
}

/** Takes the dearest way to bill each token, in every tier that an input of up to `inputTokens` can reach. */
export function worstCase(price: Price, inputTokens: number): WorstCase {
  const reachable = ({ base, tiers }: Rate): number[] => [
    base,
    ...tiers.filter((tier) => inputTokens > tier.above).map((tier) => tier.picos),
  ];
  const dearest = (...rates: Rate[]): bigint => BigInt(Math.max(...rates.flatMap(reachable)));
  return {
    fixed: price.requestPicos + BigInt(inputTokens) * dearest(price.input, price.cacheRead, price.cacheWrite),
    perOutputToken: dearest(price.output),
  };
}

export function worstMicros({ fixed, perOutputToken }: WorstCase, outputTokens: number): bigint {
  return roundUp(fixed + perOutputToken * BigInt(outputTokens));
}

/** How many output tokens `micros` is sure to pay for. */
export function affordableOutput({ fixed, perOutputToken }: WorstCase, micros: bigint): number {
  const left = micros * PICOS_PER_MICRO - fixed;
  if (left < 0n) {
    return 0;
  }
  return perOutputToken === 0n ? Number.POSITIVE_INFINITY : Number(left / perOutputToken);
}

function roundUp(picos: bigint): bigint {
  return (picos + PICOS_PER_MICRO - 1n) / PICOS_PER_MICRO;
}
