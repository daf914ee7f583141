import { calcPrice } from "@pydantic/genai-prices";
import * as fc from "fast-check";
import { beforeAll, expect, it, vi } from "vitest";
import { testProvider } from "@/lib/testing/model-server/provider";
import { affordableOutput, costOf, priceOf, worstCase, worstMicros } from "./prices";

// The table holds prices that start and end on a date.
beforeAll(() => void vi.setSystemTime("2027-01-02T12:00:00Z"));

const used = (input_tokens, output_tokens, cache_read_tokens = 0, cache_write_tokens = 0) => ({
  input_tokens,
  output_tokens,
  cache_read_tokens,
  cache_write_tokens,
});

const tokens = fc.nat(150_000);
const anyUsage = fc
  .tuple(tokens, tokens, tokens, tokens)
  .map(([fresh, out, read, write]) => used(fresh + read + write, out, read, write));

/** Between them: tiers, cache writes, cache reads alone, no cache prices, and a fee for each request. */
const listed = fc.constantFrom(
  ["anthropic", "claude-sonnet-4-5", { kind: "anthropic" }],
  ["google", "gemini-2.5-pro", { kind: "google" }],
  ["openai", "gpt-4o-mini", { kind: "openai" }],
  ["openai", "gpt-4", { kind: "openai" }],
  ["perplexity", "sonar", { baseUrl: "https://api.perplexity.ai" }],
);

it("agrees with the price table's own sums, rounded up to a micro-dollar", async () => {
  await fc.assert(
    fc.property(listed, anyUsage, ([providerId, model, fields], usage) => {
      const exact = calcPrice(usage, model, { providerId }).total_price * 1e6;
      const excess = Number(costOf(priceOf(testProvider(fields), model), usage)) - exact;
      expect(excess).toBeGreaterThan(-1e-6);
      expect(excess).toBeLessThan(1);
    }),
  );
});

it("has a worst case that no split of the tokens exceeds", async () => {
  await fc.assert(
    fc.property(listed, anyUsage, tokens, ([, model, fields], usage, slack) => {
      const price = priceOf(testProvider(fields), model);
      const worst = worstCase(price, usage.input_tokens + slack);
      expect(worstMicros(worst, usage.output_tokens)).toBeGreaterThanOrEqual(costOf(price, usage));
    }),
  );
});

it("finds the most output that a sum pays for", async () => {
  await fc.assert(
    fc.property(listed, tokens, fc.bigInt(0n, 10_000_000n), ([, model, fields], input, spare) => {
      const worst = worstCase(priceOf(testProvider(fields), model), input);
      const micros = worstMicros(worst, 0) + spare;
      const output = affordableOutput(worst, micros);
      expect(worstMicros(worst, output)).toBeLessThanOrEqual(micros);
      expect(worstMicros(worst, output + 1)).toBeGreaterThan(micros);
    }),
  );
});

it("reserves at the cache-write price, and in the top tier only when the input can reach it", () => {
  const price = priceOf(testProvider({ kind: "anthropic" }), "claude-sonnet-4-5");
  expect(worstMicros(worstCase(price, 200_000), 1000)).toBe(750_000n + 15_000n);
  expect(worstMicros(worstCase(price, 200_002), 1000)).toBe(1_500_015n + 22_500n);
});

it.each([
  ["a known model at an unknown server", { baseUrl: "http://localhost:11434/v1" }, "gpt-4o", false],
  ["a known model at its seller's address", { baseUrl: "https://api.deepseek.com/v1" }, "deepseek-chat", true],
  ["a known model behind a proxy", { kind: "openai", baseUrl: "http://localhost:4000/v1" }, "gpt-4o", true],
  ["Google's long form of a name", { kind: "google" }, "models/gemini-2.5-pro", true],
  ["an unknown model", { kind: "openai" }, "unheard-of", false],
  ["a model listed without token prices", { kind: "google" }, "gemma-3", false],
  ["a name that every object has", { kind: "openai" }, "constructor", false],
])("%s: %j %s is priced: %s", (_case, fields, model, priced) => {
  expect(priceOf(testProvider(fields), model) !== null).toBe(priced);
});

it.each([
  ["openai", { input_per_mtok: 0, output_per_mtok: 0 }, 0n],
  ["openai", { input_per_mtok: 2, output_per_mtok: 10 }, 2000n + 1000n],
  ["anthropic", { input_per_mtok: 2, output_per_mtok: 10 }, 1600n + 500n + 1000n],
  [
    "anthropic",
    { input_per_mtok: 2, output_per_mtok: 10, cache_read_per_mtok: 0.1, cache_write_per_mtok: 3 },
    1000n + 30n + 600n + 1000n,
  ],
])("puts a stated price before the table's: %s at %j", (kind, price, micros) => {
  const provider = testProvider({ kind, prices: { "gpt-4o": price } });
  expect(costOf(priceOf(provider, "gpt-4o"), used(1000, 100, 300, 200))).toBe(micros);
});

it("charges nothing for a script", () => {
  expect(costOf(priceOf(testProvider({ kind: "scripted" }), "any"), used(1000, 100))).toBe(0n);
});
