import { call } from "@orpc/server";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Actor } from "@/lib/access/actor";
import { describeIssues } from "@/lib/base/issues";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { INSTANCE, readEvents } from "@/lib/platform/events/log";
import { maskSecrets } from "@/lib/platform/masking";
import { seal } from "@/lib/platform/secrets";
import { createActor, withDatabase } from "@/lib/testing/database";
import { LISTED_MODEL, type ModelServer, startModelServer, UNLISTED_KEY } from "@/lib/testing/model-server";
import { providerOperations } from "./operations";
import { loadProvider, rememberProviderKeys } from "./provider";
import { holdProvider } from "./provider-wait";
import { providerKind } from "./schema";

withDatabase();

const KEY = "a-provider-key";
let admin: Actor;
let server: ModelServer;

beforeAll(async () => {
  admin = await createActor("admin");
  server = await startModelServer(({ model }) =>
    model === "missing" ? { status: 404, message: `No such model for ${KEY}` } : { text: "OK" },
  );
});
afterAll(() => server.close());

const run = (name, input, actor = admin) => call(providerOperations[name], input, { context: { actor } });
const add = (id, fields = {}) =>
  run("create", { id, kind: "openai_compatible", base_url: server.url, api_key: KEY, ...fields });
const insert = (data) => transact((tx) => tx.provider.create({ data: { prices: "{}", ...data } }));

async function refusal(promise) {
  const error = await promise.then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  return error.cause?.issues ? describeIssues(error.cause.issues) : `${error.code} ${error.message}`;
}

describe("keys", () => {
  it("are sealed in the database, absent from every answer and masked from then on", async () => {
    const created = await add("sealed", { api_key: ` ${KEY}\n`, base_url: `${server.url}/` });
    expect(created).toMatchObject({ id: "sealed", base_url: server.url, has_api_key: true, scripted: false });

    const shown = [created, await run("get", { id: "sealed" }), await run("list", {}), await db().provider.findMany()];
    expect(JSON.stringify(shown)).not.toContain(KEY);
    expect((await loadProvider(db(), "sealed")).apiKey).toBe(KEY);
    expect(maskSecrets(KEY)).toBe("[masked]");
  });

  it("are remembered at start, even beside one that cannot be read", async () => {
    await insert({ id: "from-before-a", kind: "openai", apiKey: Buffer.alloc(40).toString("base64") });
    await insert({ id: "from-before-b", kind: "openai", apiKey: seal("a-key-from-before") });
    await rememberProviderKeys();

    expect(maskSecrets("a-key-from-before")).toBe("[masked]");
    await run("update", { id: "from-before-a", api_key: KEY });
    expect((await loadProvider(db(), "from-before-a")).apiKey).toBe(KEY);
  });

  it("never follow a provider to a new address", async () => {
    await add("moving", { kind: "openai" });
    for (const base_url of [`${server.url}/other`, null]) {
      expect(await refusal(run("update", { id: "moving", base_url }))).toMatch(/^invalid_input api_key:/);
    }
    expect(await run("update", { id: "moving", base_url: server.url })).toMatchObject({ has_api_key: true });

    await run("update", { id: "moving", base_url: `${server.url}/other`, api_key: null });
    await run("test", { id: "moving", model: "any" });
    expect(server.requests.at(-1).path).toBe("/v1/other/responses");
    expect(JSON.stringify(server.requests.at(-1).headers)).not.toContain(KEY);
  });
});

describe("editing", () => {
  it.each([
    [{ base_url: undefined }, /base_url: .*needs/],
    [{ base_url: "http://me:secret@localhost/v1" }, /^base_url: Take the user and password/],
    [{ base_url: "http://localhost/v1?key=secret" }, /^base_url: Leave out the query/],
    [{ base_url: "http://localhost/v1/chat/completions/" }, /^base_url: Leave out \/chat/],
    [{ base_url: "localhost:11434" }, /^base_url: Give an http/],
    [{ base_url: "not an address" }, /^base_url: Give an http/],
    [{ api_key: "two\nlines" }, /^api_key:/],
    [{ kind: "scripted" }, /^kind:/],
    [{ prices: { m: { input_per_mtok: -1, output_per_mtok: 1 } } }, /^prices.m.input_per_mtok:/],
    [{ prices: { m: { input_per_mtok: 1 } } }, /^prices.m.output_per_mtok:/],
    [{ apikey: KEY }, /apikey/],
  ])("refuses %j and stores nothing", async (fields, message) => {
    expect(await refusal(add("bad", fields))).toMatch(message);
    expect(await refusal(run("get", { id: "bad" }))).toMatch(/^not_found/);
  });

  it("refuses an id that is taken", async () => {
    await add("twice");
    expect(await refusal(add("twice"))).toMatch(/^conflict id:/);
  });

  it("changes only what is given, and records each write", async () => {
    const prices = { qwen3: { input_per_mtok: 0, output_per_mtok: 0 } };
    const created = await add("edited");
    expect(await run("update", { id: "edited", prices })).toEqual({ ...created, prices });
    expect(await run("update", { id: "edited", api_key: null })).toEqual({ ...created, prices, has_api_key: false });
    expect(await refusal(run("update", { id: "edited", base_url: null }))).toMatch(/base_url: .*needs/);
    await run("remove", { id: "edited" });

    const events = (await readEvents(INSTANCE, 0, 100)).filter(({ data }) => data.id === "edited");
    expect(events.map(({ data }) => data.action)).toEqual(["created", "updated", "updated", "removed"]);
    expect(events[0].actor.id).toBe(admin.id);
  });

  it("shows a rate limit's wait, which a new key ends", async () => {
    await add("limited");
    const until = await transact((tx) => holdProvider(tx, "limited", 300_000, 0));
    expect(await run("update", { id: "limited", prices: {} })).toMatchObject({ wait_until: until.toISOString() });
    expect(await run("update", { id: "limited", api_key: "another-key" })).toMatchObject({ wait_until: null });
  });

  it("keeps a provider while an agent's current revision names it", async () => {
    await add("former");
    await add("current");
    const create = ["former", "current"].map((provider) => ({
      hash: provider,
      definition: JSON.stringify({ llm: { provider } }),
      yaml: "",
      authorId: admin.id,
    }));
    const agent = {
      id: "coder",
      name: "Coder",
      ownerId: admin.id,
      revision: "current",
      yaml: "",
      revisions: { create },
    };
    await transact((tx) => tx.agent.create({ data: agent }));

    expect(await refusal(run("remove", { id: "current" }))).toMatch(/^conflict .*"coder"/);
    await run("remove", { id: "former" });
    expect(await refusal(run("remove", { id: "former" }))).toMatch(/^not_found/);
  });

  it("labels a scripted provider, and has nothing to change in it", async () => {
    await insert({ id: "sample", kind: "scripted", script: "[]" });
    expect(await run("get", { id: "sample" })).toMatchObject({ scripted: true });
    expect(await run("test", { id: "sample", model: "any" })).toMatchObject({
      message: expect.stringContaining("script"),
    });
    expect(await refusal(run("update", { id: "sample", api_key: KEY }))).toMatch(/^conflict/);
  });

  it("lets anyone read, and only an admin do more", async () => {
    const member = await createActor("member");
    expect((await run("list", { limit: 1 }, member)).items).toHaveLength(1);
    for (const name of ["create", "update", "remove", "test", "models"]) {
      expect(await refusal(run(name, { id: "sealed" }, member))).toMatch(/^forbidden/);
    }
  });
});

describe.each(providerKind.options)("trying out %s", (kind) => {
  beforeAll(() => add(kind, { kind }));

  it("makes one small call, and points out a missing price", async () => {
    const before = server.requests.length;
    expect(await run("test", { id: kind, model: "unheard-of" })).toEqual({
      ok: true,
      message: expect.stringContaining("no price"),
      latency_ms: expect.any(Number),
    });
    expect(server.requests.slice(before)).toMatchObject([{ model: "unheard-of", maxTokens: 16 }]);
  });

  it("says what to fix, without the key", async () => {
    expect(await run("test", { id: kind, model: "missing" })).toMatchObject({
      ok: false,
      message: expect.stringContaining("No such model for [masked]. Check the model's name"),
    });
  });

  it("lists the models that can hold a conversation", async () => {
    expect(await run("models", { id: kind })).toEqual({ items: [LISTED_MODEL], message: null });
  });

  it("explains a listing that was refused", async () => {
    await add(`${kind}-wrong-key`, { kind, api_key: UNLISTED_KEY });
    expect(await run("models", { id: `${kind}-wrong-key` })).toEqual({
      items: [],
      message: expect.stringContaining("api_key"),
    });
  });
});

it("explains a listing that is missing or out of reach", async () => {
  const down = await startModelServer(() => ({}));
  await down.close();
  await add("down", { base_url: down.url });
  await add("unlisted", { base_url: `${server.url}/elsewhere` });

  expect(await run("models", { id: "down" })).toEqual({ items: [], message: expect.stringContaining("ECONNREFUSED") });
  expect(await run("models", { id: "unlisted" })).toEqual({
    items: [],
    message: expect.stringContaining("type a name"),
  });
});
