import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { z } from "zod";
import type { Provider } from "./provider";
import type { ProviderKind } from "./schema";

/** Both strings are always given, because an SDK fills a missing one from the server's environment. */
export type Connection = { baseURL: string; apiKey: string; fetch: typeof fetch };

/** What differs from one kind of provider to the next. An SDK is loaded when its kind is first called. */
type Dialect = {
  defaultUrl: string;
  open(connection: Connection, model: string): Promise<LanguageModelV4>;
  options?(model: string): Pick<LanguageModelV4CallOptions, "providerOptions" | "includeRawChunks">;
  toolOptions?: { strict: boolean };
  listing: { path: string; headers(apiKey: string): Record<string, string>; ids: z.ZodType<string[]> };
};

/** These models refuse thinking whose earlier context has changed, as after a compaction, unless told to drop it. */
const BINDS_THINKING = /claude-(fable-5-[12]|opus-5-5|sonnet-5-5)/;
const DROP_STALE_THINKING = { anthropic: { thinking: { blockBinding: { prefixMismatchBehavior: "drop_block" } } } };

const listedIds = z
  .object({ data: z.array(z.object({ id: z.string() })) })
  .transform(({ data }) => data.map(({ id }) => id));

const openAiListing: Dialect["listing"] = {
  path: "/models",
  headers: (apiKey): Record<string, string> => (apiKey === "" ? {} : { authorization: `Bearer ${apiKey}` }),
  ids: listedIds,
};

export const dialects: Record<ProviderKind, Dialect> = {
  anthropic: {
    defaultUrl: "https://api.anthropic.com/v1",
    async open(connection, model) {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return createAnthropic(connection)(model);
    },
    // While a model thinks, pings can be the only sign of life, and they show only among the raw chunks.
    options: (model) => ({
      includeRawChunks: true,
      providerOptions: BINDS_THINKING.test(model) ? DROP_STALE_THINKING : {},
    }),
    listing: {
      path: "/models?limit=1000",
      headers: (apiKey) => ({ "x-api-key": apiKey, "anthropic-version": "2023-06-01" }),
      ids: listedIds,
    },
  },
  openai: {
    defaultUrl: "https://api.openai.com/v1",
    async open(connection, model) {
      const { createOpenAI } = await import("@ai-sdk/openai");
      return createOpenAI(connection).responses(model);
    },
    options: () => ({ providerOptions: { openai: { store: false } } }),
    // Left unsaid, the Responses API turns strict mode on, which makes every optional input required.
    toolOptions: { strict: false },
    listing: openAiListing,
  },
  google: {
    defaultUrl: "https://generativelanguage.googleapis.com/v1beta",
    async open(connection, model) {
      const { createGoogle } = await import("@ai-sdk/google");
      // The SDK puts the model into the URL as it is.
      return createGoogle(connection)(encodeURIComponent(bareName(model).toWellFormed()));
    },
    listing: {
      path: "/models?pageSize=1000",
      headers: (apiKey) => ({ "x-goog-api-key": apiKey }),
      ids: z
        .object({
          models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).default([]) })),
        })
        .transform(({ models }) =>
          models
            .filter((model) => model.supportedGenerationMethods.includes("generateContent"))
            .map((model) => bareName(model.name)),
        ),
    },
  },
  openai_compatible: {
    defaultUrl: "",
    async open(connection, model) {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      // The SDK files a thought signature under `name`, but sends it back only from under "google".
      return createOpenAICompatible({ ...connection, name: "google", includeUsage: true })(model);
    },
    listing: openAiListing,
  },
};

export function connectionTo(provider: Provider, dialect: Dialect): Connection {
  return {
    baseURL: provider.baseUrl ?? dialect.defaultUrl,
    apiKey: provider.apiKey ?? "",
    // Following a redirect would hand a key header to whichever host it names.
    fetch: (url, init) => fetch(url, { ...init, redirect: "manual" }),
  };
}

function bareName(model: string): string {
  return model.replace(/^models\//, "");
}
