import { once } from "node:events";
import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { eventIterator } from "@orpc/server";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { tokenOperations } from "@/lib/access/operations";
import { createToken } from "@/lib/access/tokens";
import { ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { log } from "@/lib/platform/log";
import { createActor, withDatabase } from "@/lib/testing/database";
import { restAdapter } from "./rest";
import { rpcAdapter } from "./rpc";

withDatabase();

const work = vi.fn();
const note = z.strictObject({
  id: z.string(),
  text: z.string().optional(),
  labels: z.array(z.strictObject({ colour: z.string().optional() })).optional(),
  extra: z.unknown().optional(),
});
const router = {
  tokens: tokenOperations,
  save: operation("goals.write", { method: "POST", path: "/notes/{id}", summary: "Save", successStatus: 201 })
    .input(note)
    .output(note)
    .handler(({ input }) => work(input)),
  watch: operation("read", { method: "GET", path: "/notes", summary: "Watch" })
    .output(eventIterator(z.string()))
    .handler(async function* ({ signal }) {
      yield "first";
      yield await work(signal);
    }),
};
const [rest, rpc] = [restAdapter(router), rpcAdapter(router)];

let admin: unknown;
let authorization: string;

const bearer = async (owner, role) => `Bearer ${(await createToken(owner, { name: "Test", roles: [role] })).token}`;
const request = (path, init = {}) =>
  new Request(`http://127.0.0.1${path}`, { ...init, duplex: "half", headers: { authorization, ...init.headers } });

async function post(body, headers, path = "/notes/1") {
  const response = await rest(request(`/api/v1${path}`, { method: "POST", body, headers }));
  return { status: response.status, body: await response.json() };
}

const refusal = (status, code, words) => ({ status, body: { code, message: expect.stringContaining(words) } });

beforeEach(async () => {
  admin = await createActor("admin");
  authorization = await bearer(admin, "admin");
  work.mockReset().mockImplementation(async (input) => input);
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("REST", () => {
  test.each([
    ["as JSON", '{"text":"é"}', { "content-type": "application/json" }],
    ["with curl's default type", '{"text":"é"}', { "content-type": "application/x-www-form-urlencoded" }],
    ["with no type", Buffer.from('{"text":"é"}'), {}],
    ["after a byte-order mark", '\ufeff{"text":"é"}', {}],
    ["with comments and a trailing comma", '// A note\r\n{"text": "é", /* more */}', {}],
    ["with an id that is not the path's", '{"text":"é","id":"2"}', {}],
  ])("reads a body sent %s", async (_name, body, headers) => {
    expect(await post(body, headers)).toEqual({ status: 201, body: { id: "1", text: "é" } });
  });

  test.each([undefined, "", "\n"])("takes %j as a body with no fields", async (body) => {
    expect(await post(body)).toEqual({ status: 201, body: { id: "1" } });
  });

  test.each([
    ['{"text":', "not valid JSON"],
    ["text=hello", "not valid JSON"],
    ['{"text":"a",\n"text":"b"}', 'Line 2: The key "text" is given twice'],
    [Buffer.from('{"text":"é"}', "latin1"), "not UTF-8"],
    ["[]", "not a JSON object"],
    ["null", "not a JSON object"],
    ['{"text":1}', "text: expected string"],
    ['{"txet":"a"}', 'txet: There is no such field. Did you mean "text"?'],
    ['{"labels":[{"color":"red"}]}', 'labels[0].color: There is no such field. Did you mean "colour"?'],
    [`{"extra":${"[".repeat(64)}${"]".repeat(64)}}`, "nesting limit of 64"],
  ])("refuses %s and does nothing", async (body, words) => {
    expect(await post(body)).toEqual(refusal(400, "invalid_input", words));
    expect(work).not.toHaveBeenCalled();
  });

  test("does not echo a huge field name", async () => {
    expect((await post(JSON.stringify({ ["k".repeat(100_000)]: 1 }))).body.message.length).toBeLessThan(5000);
  });

  test("takes a body right at the limit", async () => {
    expect((await post("{}".padEnd(limits.requestBytes))).status).toBe(201);
  });

  test.each([
    ["declared", { "content-length": String(limits.requestBytes + 1) }, 1],
    ["undeclared", {}, limits.requestBytes + 1],
  ])("refuses a body of %s length over the limit, without waiting for its end", async (_name, headers, sent) => {
    const endless = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(sent)) });
    expect(await post(endless, headers)).toEqual(refusal(413, "too_large", "10 MB"));
  });

  test("checks the token, the route and the role before the input", async () => {
    const viewer = { authorization: await bearer(admin, "viewer") };
    expect(await post("{", { authorization: "" })).toEqual(refusal(401, "unauthenticated", "Bearer"));
    expect(await post("{", {}, "/nothing")).toEqual(refusal(404, "not_found", "POST /api/v1/nothing"));
    expect(await post('{"text":1}', viewer)).toEqual(refusal(403, "forbidden", "member"));
  });

  test("passes a refusal on", async () => {
    work.mockRejectedValue(new ReinsError("conflict", "Read it again."));
    expect(await post()).toEqual({ status: 409, body: { code: "conflict", message: "Read it again." } });
  });

  test.each([
    ["an error", () => Promise.reject(new Error("SELECT failed"))],
    ["an answer that breaks its schema", async () => ({ id: 1 })],
  ])("logs %s, and tells the client nothing of it", async (_name, fault) => {
    const logged = vi.spyOn(log(), "error");
    work.mockImplementation(fault);
    expect(await post()).toEqual({
      status: 500,
      body: { code: "internal", message: "Something went wrong in Reins. Its log has the cause." },
    });
    expect(logged).toHaveBeenCalledOnce();
  });

  test("a stream sends each event as it comes, and its work ends when the client leaves", async () => {
    const leave = new AbortController();
    work.mockImplementation((signal) => once(signal, "abort").then(() => "never read"));
    const response = await rest(request("/api/v1/notes", { signal: leave.signal }));
    expect(response.headers.get("cache-control")).toContain("no-transform");
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    expect((await reader.read()).value).toMatch(/^:/);
    expect((await reader.read()).value).toContain('data: "first"');
    await expect.poll(() => work).toHaveBeenCalled();
    leave.abort();
    await reader.cancel();
    expect(work.mock.calls[0][0].aborted).toBe(true);
  });
});

describe("RPC", () => {
  const client = createORPCClient(
    new RPCLink({ url: "http://127.0.0.1/api/rpc", headers: () => ({ authorization }), fetch: (sent) => rpc(sent) }),
  );

  test("answers the typed client", async () => {
    expect(await client.save({ id: "1", text: "a" })).toEqual({ id: "1", text: "a" });
  });

  test("a refusal reaches the client with its status and message", async () => {
    work.mockRejectedValue(new ReinsError("conflict", "Read it again."));
    await expect(client.save({ id: "1" })).rejects.toMatchObject({ status: 409, message: "Read it again." });
    await expect(client.save({ id: 1 })).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(/^id: /),
    });
    await expect(client.nothing()).rejects.toMatchObject({ status: 404, code: "not_found" });
    authorization = "";
    await expect(client.save({ id: "1" })).rejects.toMatchObject({ status: 401, code: "unauthenticated" });
  });

  test.each([
    [new ReinsError("not_found", "It is gone."), { status: 404, message: "It is gone." }],
    [new Error("SELECT failed"), { status: 500, message: expect.not.stringContaining("SELECT") }],
  ])("%s in the middle of a stream leaves as any error does", async (error, seen) => {
    work.mockRejectedValue(error);
    const stream = await client.watch();
    expect((await stream.next()).value).toBe("first");
    await expect(stream.next()).rejects.toMatchObject(seen);
  });

  test.each(["GET", "HEAD"])("%s changes nothing", async (method) => {
    const response = await rpc(request(`/api/rpc/save?data=${JSON.stringify({ json: { id: "1" } })}`, { method }));
    expect((await response.json()).json.message).toBe("Send this operation as a POST.");
    expect(work).not.toHaveBeenCalled();
  });
});

describe("Idempotency-Key", () => {
  const key = { "idempotency-key": "key-1" };

  test("repeats, at once or later and in any order of fields, do the work once", async () => {
    const answers = await Promise.all([1, 2, 3].map(() => post('{"text":"a","extra":1}', key)));
    answers.push(await post('{"extra":1,"text":"a"}', key));
    expect(answers).toEqual(Array(4).fill({ status: 201, body: { id: "1", text: "a", extra: 1 } }));
    expect(work).toHaveBeenCalledOnce();
  });

  test("another body or path under the same key is a conflict", async () => {
    await post("{}", key);
    expect(await post('{"text":"b"}', key)).toEqual(refusal(409, "conflict", "different request"));
    expect(await post("{}", key, "/notes/2")).toEqual(refusal(409, "conflict", "different request"));
  });

  test("each person has their own keys", async () => {
    await post("{}", key);
    await post("{}", { ...key, authorization: await bearer(await createActor("admin"), "admin") });
    expect(work).toHaveBeenCalledTimes(2);
  });

  test("a stored answer is sealed, and never reaches a weaker token of the same person", async () => {
    const weaker = { ...key, authorization: await bearer(admin, "viewer") };
    const body = JSON.stringify({ name: "Strong", roles: ["admin"] });
    const first = await post(body, key, "/tokens");
    expect(JSON.stringify(await db().idempotencyKey.findMany())).not.toContain(first.body.token);
    expect(await post(body, key, "/tokens")).toEqual(first);
    expect((await post(body, weaker, "/tokens")).status).toBe(409);
    expect((await post("{}", weaker)).status).toBe(403);
  });

  test("a refusal frees the key, and a fault does not", async () => {
    expect((await post('{"text":1}', key)).status).toBe(400);
    work.mockRejectedValueOnce(new Error("Half done"));
    expect((await post("{}", key)).status).toBe(500);
    expect(await post("{}", key)).toEqual(refusal(409, "conflict", "Check whether it took effect"));
  });

  test("old keys are dropped", async () => {
    await post("{}", key);
    vi.setSystemTime(Date.now() + limits.idempotencyMs + 1);
    expect((await post('{"text":"b"}', key)).status).toBe(201);
    expect(await db().idempotencyKey.count()).toBe(1);
  });

  test("an overlong key is refused", async () => {
    expect(await post("{}", { "idempotency-key": "k".repeat(256) })).toEqual(refusal(400, "invalid_input", "255"));
  });
});
