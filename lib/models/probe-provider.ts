import { messageOf } from "@/lib/base/errors";
import { callModel } from "./call-model";
import { connectionTo, dialects } from "./dialects";
import { toFailure } from "./failures";
import { priceOf } from "./prices";
import type { Provider } from "./provider";
import type { ModelList, ProviderTest } from "./schema";

/** Long enough for a local server to load a model from disk. */
const TEST_SECONDS = 90;
const LISTING_SECONDS = 10;

/** The least that OpenAI takes. A reply that runs out of room still proves the address, the key and the model. */
const TEST_TOKENS = 16;

type Verdict = Pick<ProviderTest, "ok" | "message">;

const scriptedVerdict: Verdict = { ok: true, message: "This provider plays a script. No model was called." };

export async function tryModel(provider: Provider, model: string): Promise<ProviderTest> {
  const startedAt = performance.now();
  const verdict = provider.kind === "scripted" ? scriptedVerdict : await tryCall(provider, model);
  return { ...verdict, latency_ms: Math.round(performance.now() - startedAt) };
}

async function tryCall(provider: Provider, model: string): Promise<Verdict> {
  const signal = AbortSignal.timeout(TEST_SECONDS * 1000);
  const messages = [{ role: "user", text: "Reply with OK." }] as const;
  try {
    const result = await callModel({
      provider,
      model,
      system: "",
      messages,
      tools: [],
      maxTokens: TEST_TOKENS,
      signal,
    });
    if (result.kind === "failure") {
      return { ok: false, message: result.message };
    }
    const unpriced = priceOf(provider, model) ? "" : " It has no price: set one (0 is a price) to use cost budgets.";
    return { ok: true, message: `${model} answered.${unpriced}` };
  } catch (error) {
    if (!signal.aborted) {
      throw error;
    }
    return { ok: false, message: `${model} did not answer in ${TEST_SECONDS} seconds. Check base_url, and try again.` };
  }
}

/** A list only helps with typing a name, so a failure comes back as a message. */
export async function listModels(provider: Provider): Promise<ModelList> {
  if (provider.kind === "scripted") {
    return { items: [], message: "A scripted provider answers to any model name." };
  }
  const dialect = dialects[provider.kind];
  const { baseURL, apiKey, fetch } = connectionTo(provider, dialect);
  const unlisted = (status: number | undefined, said: string): ModelList => ({
    items: [],
    message: toFailure(provider.id, { status, said, body: "", headers: {} }, "asking").message,
  });
  try {
    const response = await fetch(baseURL + dialect.listing.path, {
      headers: dialect.listing.headers(apiKey),
      signal: AbortSignal.timeout(LISTING_SECONDS * 1000),
    });
    const listed = dialect.listing.ids.safeParse(await response.json().catch(() => undefined));
    if (listed.success) {
      return { items: [...new Set(listed.data)].sort(), message: null };
    }
    return response.ok || response.status === 404
      ? { items: [], message: `Provider "${provider.id}" gave no list of models. Check base_url, or type a name.` }
      : unlisted(response.status, "It gave no list of models.");
  } catch (error) {
    return unlisted(undefined, messageOf(error instanceof Error ? (error.cause ?? error) : error));
  }
}
