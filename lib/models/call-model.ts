import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { limits } from "@/lib/base/limits";
import { withUniqueCallIds } from "./call-ids";
import { dialects } from "./dialects";
import type { ModelRequest, ModelResult } from "./exchange";
import { faultOf, toFailure } from "./failures";
import { openModel, responseTo } from "./open-model";
import { playScript } from "./play-script";
import { toPrompt } from "./prompt";
import { ReplyDraft } from "./reply-draft";
import type { ProviderKind } from "./schema";

export type { ModelRequest, ModelResult };

/** Makes one attempt. Whatever the provider does comes back as a result; only an abort throws, with its reason. */
export async function callModel(request: ModelRequest): Promise<ModelResult> {
  request.signal.throwIfAborted();
  const { kind } = request.provider;
  const result = kind === "scripted" ? await playScript(request) : await streamReply(request, kind);
  return result.kind === "reply" ? { ...result, parts: withUniqueCallIds(result.parts, request.messages) } : result;
}

async function streamReply(request: ModelRequest, kind: ProviderKind): Promise<ModelResult> {
  const { provider, signal } = request;
  const draft = new ReplyDraft(request);
  const hangUp = new AbortController();
  const abort = (): void => hangUp.abort();
  const silence = setTimeout(abort, limits.modelSilenceMs);
  signal.addEventListener("abort", abort);

  try {
    const model = await openModel(provider, kind, request.model);
    const { stream } = await model.doStream({ ...toOptions(request, kind), abortSignal: hangUp.signal });
    for await (const part of stream) {
      silence.refresh();
      draft.add(part);
    }
    return draft.toReply();
  } catch (error) {
    signal.throwIfAborted();
    if (hangUp.signal.aborted) {
      const stalled = new Error(`It sent nothing for ${limits.modelSilenceMs / 1000} seconds.`);
      return toFailure(provider.id, faultOf(stalled), "accepted");
    }
    abort();
    return explain(provider.id, error, responseTo(hangUp.signal), draft.started);
  } finally {
    clearTimeout(silence);
    signal.removeEventListener("abort", abort);
  }
}

function toOptions(request: ModelRequest, kind: ProviderKind): LanguageModelV4CallOptions {
  const { options, toolOptions } = dialects[kind];
  return {
    prompt: toPrompt(request.system, request.messages),
    tools: request.tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      name,
      description,
      inputSchema,
      ...toolOptions,
    })),
    maxOutputTokens: request.maxTokens,
    temperature: request.temperature,
    ...options?.(request.model),
  };
}

function explain(providerId: string, error: unknown, response: Response | undefined, started: boolean): ModelResult {
  if (!response?.ok || started) {
    return toFailure(providerId, faultOf(error), started ? "writing" : "asking");
  }
  // A wrong base_url often leads to a web page, which must not be retried as if it were a stream that broke.
  const type = /text\/html|application\/json/.exec(response.headers.get("content-type") ?? "")?.[0];
  if (!type) {
    return toFailure(providerId, faultOf(error), "accepted");
  }
  const message = `Provider "${providerId}" answered with ${type}, not a stream. Check that base_url is the address of its API, and that the server can stream.`;
  return { kind: "failure", cause: "misconfigured", message, retryAfterMs: null, mayBeBilled: type !== "text/html" };
}
