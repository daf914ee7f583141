import type { LanguageModelV4 } from "@ai-sdk/provider";
import { singleton } from "@/lib/base/singleton";
import { connectionTo, dialects } from "./dialects";
import type { Provider } from "./provider";
import type { ProviderKind } from "./schema";

const KEPT_MODELS = 100;

const state = singleton("models.opened", () => ({
  models: new Map<string, LanguageModelV4>(),
  responses: new WeakMap<AbortSignal, Response>(),
}));

/** An SDK builds its parsers as it opens a model, which costs more than a short reply does. So each is kept. */
export async function openModel(provider: Provider, kind: ProviderKind, name: string): Promise<LanguageModelV4> {
  const direct = connectionTo(provider, dialects[kind]);
  const noting: typeof fetch = async (url, init) => {
    const response = await direct.fetch(url, init);
    if (init?.signal) {
      state.responses.set(init.signal, response);
    }
    return response;
  };
  const key = JSON.stringify([kind, direct.baseURL, direct.apiKey, name]);
  const model = state.models.get(key) ?? (await dialects[kind].open({ ...direct, fetch: noting }, name));
  if (state.models.size >= KEPT_MODELS) {
    state.models.clear();
  }
  state.models.set(key, model);
  return model;
}

/** What the provider answered to the call that was made with this signal, if it got that far. */
export function responseTo(signal: AbortSignal): Response | undefined {
  return state.responses.get(signal);
}
