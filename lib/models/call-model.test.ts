import { afterEach, describe, expect, it, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { rememberSecret } from "@/lib/platform/masking";
import { SIGNATURE, startModelServer } from "@/lib/testing/model-server";
import { testProvider } from "@/lib/testing/model-server/provider";
import { callModel } from "./call-model";
import { replyPart } from "./messages";
import { providerKind } from "./schema";

const readFile = {
  name: "read_file",
  description: "Reads a file.",
  inputSchema: {
    type: "object",
    properties: { path: { type: "string" }, from: { type: "number" } },
    required: ["path"],
  },
};
const question = { role: "user", text: "What is in a.txt?" };
const servers = [];

afterEach(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  await Promise.all(servers.splice(0).map((server) => server.close()));
});

/** A provider that gives `replies` in order, and then the last one again. */
async function connect(kind, ...replies) {
  const server = await startModelServer(() => replies[server.requests.length - 1] ?? replies.at(-1));
  servers.push(server);
  const provider = testProvider({ kind, baseUrl: server.url, apiKey: "the-api-key" });
  const ask = (changes = {}) =>
    callModel({
      provider,
      model: "some-model",
      system: "Be brief.",
      messages: [question],
      tools: [readFile],
      maxTokens: 500,
      signal: new AbortController().signal,
      ...changes,
    });
  return { ask, provider, server, requests: server.requests };
}

const callsOf = (reply) => reply.parts.filter((part) => part.type === "tool_call");

/** The reply as it comes back from storage, and a result for each of its calls. */
function answered(reply, text = "hello") {
  const parts = JSON.parse(JSON.stringify(reply.parts)).map((part) => replyPart.parse(part));
  const results = callsOf(reply).map(({ id, name }) => ({ role: "tool", callId: id, name, text, failed: false }));
  return [{ role: "assistant", parts }, ...results];
}

describe.each(providerKind.options)("%s", (kind) => {
  it("streams text, and reports usage with the cached share inside the input", async () => {
    const { ask, requests } = await connect(kind, {
      text: "Größe: 3 🙂",
      usage: { input: 120, output: 7, cached: 100 },
    });
    const onText = vi.fn();

    expect(await ask({ onText })).toMatchObject({
      kind: "reply",
      finish: "complete",
      parts: [{ type: "text", text: "Größe: 3 🙂" }],
      usage: { input_tokens: 120, output_tokens: 7, cache_read_tokens: 100, cache_write_tokens: 0 },
    });
    expect(onText.mock.calls).toEqual([["Größe"], ["Größe: 3 🙂"]]);
    expect(requests).toMatchObject([
      { model: "some-model", system: "Be brief.", messages: [question], tools: ["read_file"], maxTokens: 500, turn: 0 },
    ]);
  });

  it("sends its own key, and never one from the environment", async () => {
    for (const name of ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"]) {
      vi.stubEnv(name, "key-of-the-server");
    }
    const { ask, provider, requests } = await connect(kind, { text: "Hi" });
    await ask();
    await ask({ provider: { ...provider, apiKey: null } });

    const header = { anthropic: "x-api-key", google: "x-goog-api-key" }[kind] ?? "authorization";
    expect(requests[0].headers[header]).toMatch(/^(Bearer )?the-api-key$/);
    expect(JSON.stringify(requests[1].headers)).not.toMatch(/the-api-key|key-of-the-server/);
  });

  it("works without tools or a system prompt", async () => {
    const { ask } = await connect(kind, { text: "Hi" });
    expect(await ask({ tools: [], system: "" })).toMatchObject({ kind: "reply", finish: "complete" });
  });

  it("carries parallel tool calls, their results and the thinking signature into the next call", async () => {
    const toolCalls = ["a.txt", "b.txt"].map((path) => ({ name: "read_file", input: { path } }));
    const { ask, requests } = await connect(
      kind,
      { reasoning: "Two files.", text: "Looking.", toolCalls },
      { text: "Done" },
    );

    const first = await ask();
    expect(first.finish).toBe("complete");
    expect(callsOf(first).map((call) => call.input)).toEqual(['{"path":"a.txt"}', '{"path":"b.txt"}']);

    expect(await ask({ messages: [question, ...answered(first)] })).toMatchObject({ kind: "reply" });
    expect(requests[1].turn).toBe(1);
    expect(requests[1].messages).toEqual([
      question,
      { role: "assistant", text: "Looking." },
      { role: "tool", text: "hello" },
      { role: "tool", text: "hello" },
    ]);
    expect(JSON.stringify(requests[1].body)).toContain(SIGNATURE);
  });

  it("returns a malformed call as it came, and goes on from there", async () => {
    const { ask } = await connect(
      kind,
      { toolCalls: [{ name: "read_file", input: '{"path": "a.t' }] },
      { text: "Sorry" },
    );

    const first = await ask();
    expect(first).toMatchObject({
      finish: "complete",
      parts: [{ type: "tool_call", name: "read_file", input: expect.stringContaining('{"path": "a.t') }],
    });
    expect(await ask({ messages: [question, ...answered(first)] })).toMatchObject({ kind: "reply" });
  });

  it("goes on after an empty reply", async () => {
    const { ask, requests } = await connect(kind, {}, { text: "Here" });

    const first = await ask();
    expect(first).toMatchObject({ kind: "reply", finish: "complete", parts: [] });
    expect(await ask({ messages: [question, ...answered(first), question] })).toMatchObject({ kind: "reply" });
    expect(requests[1].turn).toBe(1);
  });

  it.each([
    ["blank text", [{ type: "text", text: " \n" }]],
    ["unsigned reasoning alone", [{ type: "reasoning", text: "Hm." }]],
    ["a call that was never run", [{ type: "tool_call", id: "a", name: "read_file", input: "{}" }]],
    ["an input that is no object", [{ type: "tool_call", id: "a", name: "read_file", input: "[1]" }]],
    ["an impossible tool name", [{ type: "tool_call", id: "a", name: "read a file!", input: "{}" }]],
  ])("takes a history with %s", async (_what, parts) => {
    const { ask } = await connect(kind, { text: "Fine" });
    const messages = [question, { role: "assistant", parts }, question];
    expect(await ask({ messages })).toMatchObject({ kind: "reply" });
  });

  it("gives every call its own id when the server repeats or omits them", async () => {
    const toolCalls = ["same", "same", ""].map((id, index) => ({ id, name: "read_file", input: { path: `${index}` } }));
    const { ask } = await connect(kind, { toolCalls });

    const first = await ask();
    const second = await ask({ messages: [question, ...answered(first, "")] });
    const ids = [...callsOf(first), ...callsOf(second)].map((call) => call.id);
    expect(new Set(ids).size).toBe(6);
    expect(ids).not.toContain("");
  });

  it.each(["length", "filtered"])("says when a reply ended as %s", async (finish) => {
    const { ask } = await connect(kind, { text: "Half of", finish });
    expect(await ask()).toMatchObject({ kind: "reply", finish, parts: [{ text: "Half of" }] });
  });

  it("reports missing usage as null", async () => {
    const { ask } = await connect(kind, { text: "Hi", usage: null });
    expect(await ask()).toMatchObject({ kind: "reply", usage: null });
  });

  it.each([
    ["ends early", { text: "Half of", cutOff: true }],
    ["ends after a whole tool call", { toolCalls: [{ name: "read_file", input: { path: "a" } }], cutOff: true }],
    ["ends before any content", { cutOff: true }],
    ["loses its connection", { text: "Half of", interrupt: "reset" }],
  ])("never takes a stream that %s for a reply", async (_how, reply) => {
    const { ask } = await connect(kind, reply);
    expect(await ask()).toMatchObject({ kind: "failure", cause: "cut_off", mayBeBilled: true });
  });

  it("hangs up on a stream that goes silent", async () => {
    const { ask } = await connect(kind, { text: "H", interrupt: "stall" });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const onText = () => setImmediate(() => vi.advanceTimersByTime(limits.modelSilenceMs));

    expect(await ask({ onText })).toMatchObject({
      cause: "cut_off",
      message: expect.stringContaining("sent nothing"),
      mayBeBilled: true,
    });
  });

  it("throws the reason of an abort, before or during the call", async () => {
    const { ask, requests } = await connect(kind, { text: "Half of", interrupt: "stall" });
    const run = new AbortController();
    const reason = new Error("Cancelled");

    await expect(ask({ signal: run.signal, onText: () => run.abort(reason) })).rejects.toBe(reason);
    await expect(ask({ signal: run.signal })).rejects.toBe(reason);
    expect(requests).toHaveLength(1);
  });

  it.each([
    [400, "refused", "llm settings"],
    [401, "misconfigured", "api_key"],
    [402, "misconfigured", "billing"],
    [403, "misconfigured", "api_key"],
    [404, "misconfigured", "model's name"],
    [413, "context_overflow", "Shorten"],
    [429, "rate_limit", "Try again"],
    [500, "unavailable", "Try again"],
    [503, "rate_limit", "Try again"],
    [529, "rate_limit", "Try again"],
  ])("reads status %i as %s, after one attempt", async (status, cause, advice) => {
    const { ask, requests } = await connect(kind, { status, message: "Its own words" });

    const failure = await ask();
    expect(failure).toMatchObject({ kind: "failure", cause, retryAfterMs: null, mayBeBilled: false });
    expect(failure.message).toContain(" Its own words. ");
    expect(failure.message).toContain(advice);
    expect(requests).toHaveLength(1);
  });

  it("passes on how long to wait", async () => {
    const { ask } = await connect(kind, { status: 429, retryAfterSeconds: 7 });
    expect(await ask()).toMatchObject({ cause: "rate_limit", retryAfterMs: 7000 });
  });

  it("reads an overload inside a stream as a rate limit, which may be billed once the model has written", async () => {
    const interrupt = { status: kind === "anthropic" ? 529 : 503 };
    const { ask } = await connect(kind, { interrupt }, { text: "Half of", interrupt });

    expect(await ask()).toMatchObject({ cause: "rate_limit", mayBeBilled: false });
    expect(await ask()).toMatchObject({ cause: "rate_limit", mayBeBilled: true });
  });

  it("reads any other error inside a stream as unavailable", async () => {
    const { ask } = await connect(kind, { text: "Half of", interrupt: { status: 500, message: "It broke" } });
    expect(await ask()).toMatchObject({
      cause: "unavailable",
      message: expect.stringContaining("It broke"),
      mayBeBilled: true,
    });
  });

  it("knows that a server which is down billed nothing", async () => {
    const { ask, server } = await connect(kind, {});
    await server.close();
    expect(await ask()).toMatchObject({ cause: "unavailable", mayBeBilled: false });
  });

  it("masks secrets in what it sends and in what it reports", async () => {
    rememberSecret("a-secret-value");
    const { ask, requests } = await connect(kind, { status: 401, message: "Wrong key: a-secret-value" });

    const failure = await ask({ messages: [{ role: "user", text: "KEY=a-secret-value" }] });
    expect(failure.message).toContain("Wrong key: [masked]");
    expect(requests[0].messages).toEqual([{ role: "user", text: "KEY=[masked]" }]);
  });
});

describe("errors in each provider's own words", () => {
  const googleQuota = (quotaId) => ({
    status: 429,
    body: {
      error: {
        code: 429,
        status: "RESOURCE_EXHAUSTED",
        message: "You exceeded your current quota, please check your plan and billing details.",
        details: [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] }],
      },
    },
  });
  const invalid = (message) => ({ status: 400, message });
  const overWindow = {
    ...invalid("Your input exceeds the context window of this model."),
    code: "context_length_exceeded",
  };
  const noQuota = { status: 429, message: "You exceeded your current quota.", code: "insufficient_quota" };

  it.each([
    ["anthropic", "context_overflow", invalid("prompt is too long: 213462 tokens > 200000 maximum")],
    ["anthropic", "misconfigured", invalid("Your credit balance is too low to access the Anthropic API.")],
    ["anthropic", "rate_limit", { status: 429, message: "Rate limit exceeded. Reduce the prompt length." }],
    ["openai", "context_overflow", overWindow],
    ["openai", "context_overflow", { interrupt: overWindow }],
    ["openai", "context_overflow", { status: 429, message: "Request too large for gpt-4o on tokens per min (TPM)" }],
    ["openai", "misconfigured", noQuota],
    ["openai", "misconfigured", { interrupt: noQuota }],
    ["google", "context_overflow", invalid("The input token count (1196265) exceeds the maximum number of tokens")],
    ["google", "rate_limit", googleQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier")],
    ["google", "misconfigured", googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier")],
    ["openai_compatible", "context_overflow", invalid("This model's maximum context length is 4096 tokens.")],
    [
      "openai_compatible",
      "context_overflow",
      { status: 500, message: "the request exceeds the available context size" },
    ],
    ["openai_compatible", "context_overflow", { status: 400, body: { error: "greater than the context length" } }],
  ])("%s: %s from %j", async (kind, cause, reply) => {
    const { ask } = await connect(kind, reply);
    expect(await ask()).toMatchObject({ cause, mayBeBilled: false });
  });

  it("allows that a model went on working behind a gateway that timed out", async () => {
    const { ask } = await connect("openai_compatible", { status: 504 });
    expect(await ask()).toMatchObject({ cause: "unavailable", mayBeBilled: true });
  });
});

describe("what is particular to a provider", () => {
  it("marks Anthropic's cache at the system prompt and where this call and the last one end", async () => {
    const { ask, requests } = await connect("anthropic", { toolCalls: [{ name: "read_file", input: { path: "a" } }] });
    const messages = [question];
    for (let turn = 0; turn < 4; turn += 1) {
      messages.push(...answered(await ask({ messages })));
    }

    const [before, last] = requests.slice(-2).map(({ body }) => body);
    expect(last.system[0].cache_control).toEqual({ type: "ephemeral" });
    expect(last.messages.flatMap(({ content }, index) => (content.at(-1).cache_control ? index : []))).toEqual([4, 6]);
    const unmarked = (sent) => JSON.stringify(sent, (key, value) => (key === "cache_control" ? undefined : value));
    expect(unmarked({ ...last, messages: last.messages.slice(0, 5) })).toBe(unmarked(before));
  });

  it("lets only the Anthropic models that bind thinking drop what has gone stale", async () => {
    const { ask, requests } = await connect("anthropic", { text: "Hi" });
    await ask({ model: "claude-opus-5-5" });
    await ask({ model: "claude-sonnet-4-5" });
    expect(requests.map(({ body }) => body.thinking)).toEqual([
      { block_binding: { prefix_mismatch_behavior: "drop_block" } },
      undefined,
    ]);
  });

  it("has OpenAI store nothing, and leave optional inputs optional", async () => {
    const { ask, requests } = await connect("openai", { text: "Hi" });
    await ask({ model: "gpt-5" });
    expect(requests[0]).toMatchObject({
      path: "/v1/responses",
      body: { store: false, include: ["reasoning.encrypted_content"], tools: [{ strict: false }] },
    });
  });

  it("keeps a model's name inside its part of Google's path", async () => {
    const { ask, requests } = await connect("google", { text: "Hi" });
    await ask({ model: "models/gemini-2.5-pro" });
    await ask({ model: "../odd?name" });
    expect(requests.map(({ model }) => model)).toEqual(["gemini-2.5-pro", "../odd?name"]);
  });

  it("asks a compatible server for usage", async () => {
    const { ask, requests } = await connect("openai_compatible", { text: "Hi" });
    await ask({ temperature: 0 });
    expect(requests[0]).toMatchObject({
      path: "/v1/chat/completions",
      body: { temperature: 0, stream_options: { include_usage: true } },
    });
  });
});

describe("a compatible server with ways of its own", () => {
  const ending = (finish_reason, usage) => ({
    status: 200,
    headers: { "content-type": "text/event-stream" },
    body: `data: ${JSON.stringify({ choices: [{ delta: { content: "Hi" }, finish_reason }], usage })}\n\n`,
  });

  it.each([
    ["eos", { finish: "complete" }],
    ["model_length", { finish: "length" }],
    ["abort", { cause: "cut_off", message: expect.stringContaining('"abort"') }],
  ])("stops with %s", async (reason, expected) => {
    const { ask } = await connect("openai_compatible", ending(reason));
    expect(await ask()).toMatchObject(expected);
  });

  it.each([
    [{ prompt_tokens: 0, completion_tokens: 0 }, null],
    [{ prompt_tokens: 10 }, null],
    [{ prompt_tokens: 10, completion_tokens: -5 }, null],
    [
      { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 },
      { input_tokens: 10, output_tokens: 105 },
    ],
  ])("reports %j", async (reported, usage) => {
    const { ask } = await connect("openai_compatible", ending("stop", reported));
    expect(await ask()).toMatchObject({ kind: "reply", usage });
  });

  it("is a web page", async () => {
    const page = { status: 200, headers: { "content-type": "text/html" }, body: "<html></html>" };
    const { ask } = await connect("openai_compatible", page);
    expect(await ask()).toMatchObject({
      cause: "misconfigured",
      message: expect.stringContaining("base_url"),
      mayBeBilled: false,
    });
  });

  it("redirects, and the key does not follow", async () => {
    const elsewhere = await connect("anthropic", { text: "Hi" });
    const { ask } = await connect("anthropic", {
      status: 307,
      headers: { location: `${elsewhere.server.url}/messages` },
    });

    expect(await ask()).toMatchObject({ cause: "misconfigured", message: expect.stringContaining("redirect") });
    expect(elsewhere.requests).toEqual([]);
  });

  it("names a date to retry after", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-01-02T10:00:00Z") });
    const limited = { status: 429, headers: { "retry-after": "Sat, 02 Jan 2027 10:00:30 GMT" } };
    const { ask } = await connect("openai_compatible", limited);
    expect(await ask()).toMatchObject({ retryAfterMs: 30_000 });
  });
});
