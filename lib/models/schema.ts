import { z } from "zod";
import { slug } from "@/lib/base/ids";
import { usd } from "@/lib/base/money";

/** The kinds that a person can add. A `scripted` provider comes only with the sample. */
export const providerKind = z.enum(["anthropic", "openai", "google", "openai_compatible"]);

export const modelId = z.string().trim().min(1, "Name a model").max(200);

/** Dollars per million tokens. */
const statedPrice = z.strictObject({
  input_per_mtok: usd,
  output_per_mtok: usd,
  cache_read_per_mtok: usd.optional(),
  cache_write_per_mtok: usd.optional(),
});

export const statedPrices = z.record(modelId, statedPrice);

const baseUrl = z
  .url({
    protocol: /^https?$/,
    error: "Give an http or https address, such as http://localhost:11434/v1",
    abort: true,
  })
  .max(2000)
  .refine(hasNoCredentials, "Take the user and password out of the address, and give the key as api_key")
  .refine((url) => !/[?#]/.test(url), "Leave out the query and the fragment, since Reins appends a path")
  .overwrite((url) => url.replace(/(?<!\/)\/+$/, ""))
  .refine((url) => !url.endsWith("/chat/completions"), "Leave out /chat/completions, which Reins appends");

const apiKey = z
  .string()
  .trim()
  .max(8192)
  .regex(/^[!-~]+$/, "Paste the key alone, without spaces or line breaks, or leave it out");

const editable = { base_url: baseUrl.nullish(), api_key: apiKey.nullish(), prices: statedPrices.optional() };

export const newProvider = z.strictObject({ id: slug, kind: providerKind, ...editable });

/** A field that is left out stays as it is, and null clears one. `prices` replaces the whole table. */
export const providerChanges = z.strictObject({ id: z.string(), ...editable });

export const providerView = z.object({
  id: z.string(),
  kind: z.enum([...providerKind.options, "scripted"]),
  base_url: z.string().nullable(),
  has_api_key: z.boolean(),
  prices: statedPrices,
  scripted: z.boolean(),
  /** Set while the provider's runs are waiting out a rate limit. */
  wait_until: z.iso.datetime().nullable(),
  created_at: z.iso.datetime(),
});

export const providerTest = z.object({ ok: z.boolean(), message: z.string(), latency_ms: z.number() });

/** `message` says why there is no list. */
export const modelList = z.object({ items: z.array(z.string()), message: z.string().nullable() });

export type ProviderKind = z.infer<typeof providerKind>;
export type StatedPrice = z.infer<typeof statedPrice>;
export type StatedPrices = z.infer<typeof statedPrices>;
export type NewProvider = z.infer<typeof newProvider>;
export type ProviderChanges = z.infer<typeof providerChanges>;
export type ProviderView = z.infer<typeof providerView>;
export type ProviderTest = z.infer<typeof providerTest>;
export type ModelList = z.infer<typeof modelList>;

function hasNoCredentials(url: string): boolean {
  const { username, password } = new URL(url);
  return username === "" && password === "";
}
