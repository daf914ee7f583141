import { createHash, verify } from "node:crypto";
import { call } from "@orpc/server";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { rememberSecret } from "@/lib/platform/masking";
import { createActor, withDatabase } from "@/lib/testing/database";
import { called, observed, prove } from "@/lib/testing/proofs";
import { preAuthenticationEncoding } from "./envelope";
import { judge } from "./judge";
import { proofOperations } from "./operations";
import { getProof } from "./read-proofs";
import { recordProof } from "./record-proof";

withDatabase();

const hashOf = (content) => createHash("sha256").update(content).digest("hex");
const payloadOf = (proof) => Buffer.from(proof.envelope.payload, "base64");
const proofOf = async (facts) => getProof(await prove(facts));

test("the first proof starts the chain", async () => {
  expect(await proofOf()).toMatchObject({ seq: 1, previous: null });
});

test("the signed bytes follow DSSE's test vector", () => {
  const encoded = preAuthenticationEncoding("http://example.com/HelloWorld", Buffer.from("hello world"));
  expect(encoded.toString()).toBe("DSSEv1 29 http://example.com/HelloWorld 11 hello world");
});

test("an envelope verifies with node:crypto alone", async () => {
  const { envelope, hash } = await proofOf({ output: "Färdig ✓", finalTree: "a".repeat(40) });
  const { public_key } = await call(proofOperations.key, undefined, {
    context: { actor: await createActor("viewer") },
  });

  const body = Buffer.from(envelope.payload, "base64");
  const signed = Buffer.concat([Buffer.from(`DSSEv1 28 application/vnd.in-toto+json ${body.length} `), body]);
  const signature = Buffer.from(envelope.signatures[0].sig, "base64");
  expect(verify(null, signed, public_key, signature)).toBe(true);
  expect(verify(null, signed.subarray(1), public_key, signature)).toBe(false);
  expect(hash).toBe(hashOf(body));
  expect(JSON.parse(body)).toMatchObject({
    _type: "https://in-toto.io/Statement/v1",
    predicateType: "urn:reins:run-proof:v1",
    subject: [
      { name: "input", digest: { sha256: hashOf("Write the changelog.") } },
      { name: "output", digest: { sha256: hashOf("Färdig ✓") } },
      { name: "final_tree", digest: { gitTree: "a".repeat(40) } },
    ],
  });
});

test("a payload has sorted keys and no spaces", async () => {
  const payload = payloadOf(await proofOf({ calls: [called("search")] })).toString();
  const sorted = (_key, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  expect(JSON.stringify(JSON.parse(payload), sorted)).toBe(payload);
});

test("runs that finish together form one unbroken chain", async () => {
  const proofs = await Promise.all(Array.from({ length: 20 }, () => proofOf()));
  proofs.sort((a, b) => a.seq - b.seq);
  expect(proofs.slice(1).map(({ seq, previous }) => [seq, previous])).toEqual(
    proofs.slice(0, -1).map(({ seq, hash }) => [seq + 1, hash]),
  );
});

test("a transaction that rolls back leaves no gap and no count", async () => {
  const before = await proofOf();
  const observation = observed({ agentId: "undone" });
  const failing = transact(async (tx) => {
    await recordProof(tx, observation, judge(observation));
    throw new Error("Stop");
  });
  await expect(failing).rejects.toThrow("Stop");
  expect(await proofOf()).toMatchObject({ seq: before.seq + 1, previous: before.hash });
  expect(await db().tally.count({ where: { agentId: "undone" } })).toBe(0);
});

test("a call is recorded by its hashes, and a denied one too", async () => {
  const proof = await proofOf({ calls: [called("shell", { input: "wipe it", result: "Refused", status: "denied" })] });
  expect(proof.calls).toMatchObject([
    { tool: "shell", status: "denied", input_sha256: hashOf("wipe it"), result_sha256: hashOf("Refused") },
  ]);
  expect(payloadOf(proof).toString()).not.toMatch(/wipe it|Refused/);
});

test("no part of a secret is signed or indexed, even where the text is clipped", async () => {
  const secret = "sk-QQQQQQQQQQQQQQQQQQQQ";
  rememberSecret(secret);
  const text = "x".repeat(limits.proofTextChars / 2 - 10) + secret + "x".repeat(limits.proofTextChars);
  const mission = { acceptance: [{ type: "output_contains", value: secret }], limits: { allowed_tools: [] } };
  const proof = await proofOf({ input: text, output: text, error: text, mission, calls: [called(secret)] });
  const { searchText } = await db().proof.findUnique({ where: { seq: proof.seq } });
  expect(`${payloadOf(proof)}${searchText}`).not.toMatch(/sk-q/i);
  expect(proof.output_sha256).toBe(hashOf(text.replace(secret, "[masked]")));
});

test("NUL is kept, and a lone surrogate becomes U+FFFD as RFC 8785 needs", async () => {
  const proof = await proofOf({ input: "a\0b", output: "c\ud800d" });
  expect(proof).toMatchObject({ input: "a\0b", output: "c\ufffdd", signature_valid: true });
});

test("a huge run makes a small proof that counts what it leaves out", async () => {
  const huge = "y".repeat(2_000_000);
  const calls = [...Array.from({ length: 3000 }, () => called("search")), called(huge)];
  const proof = await proofOf({ input: huge, output: huge, error: huge, calls });
  expect(proof).toMatchObject({ tool_calls: 3001, output_sha256: hashOf(huge) });
  expect(proof.calls).toHaveLength(limits.proofCalls);
  expect(payloadOf(proof).length).toBeLessThan(300_000);
});

test("whatever a model writes or reports ends in a valid proof", async () => {
  const text = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) });
  const written = fc.oneof(text, fc.json(), fc.constantFrom("\0", "\udc00", "__proto__", '{"toJSON":1}'));
  const acceptance = [
    { type: "output_regex", value: "\\pL" },
    { type: "output_json_schema", schema: { additionalProperties: { type: "null" } } },
  ];
  await fc.assert(
    fc.property(written, written, fc.double(), async (output, tool, count) => {
      const calls = [called(tool, { input: output, result: output, status: "denied" })];
      const mission = { acceptance, limits: { allowed_tools: [] } };
      const tokens = { input: count, output: Number.POSITIVE_INFINITY };
      const proof = await proofOf({ input: output, output, calls, mission, tokens });
      expect(proof).toMatchObject({ signature_valid: true, output: output.toWellFormed(), tokens: null });
    }),
    { numRuns: 60 },
  );
});
