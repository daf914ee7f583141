import type { Provider } from "@/lib/models/provider";

/** A loaded provider, for a test that needs no row. */
export function testProvider(fields: Partial<Provider> = {}): Provider {
  const blank = { baseUrl: null, apiKey: null, prices: {}, script: [], waitUntil: null };
  return { id: "test", kind: "openai_compatible", ...blank, ...fields };
}
