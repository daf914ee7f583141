import { generateKeyPairSync, randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { attest } from "@/lib/proofs/attest";
import { keyPairOf } from "@/lib/proofs/envelope";
import { exportChain, exportProof } from "@/lib/proofs/export-proofs";
import { proofKey } from "@/lib/proofs/proof-key";
import { getProof } from "@/lib/proofs/read-proofs";
import { openEnvelope, signStatement } from "@/lib/proofs/statements";
import { createActor, withDatabase } from "@/lib/testing/database";
import { prove } from "@/lib/testing/proofs";
import { verify } from "./verify";

withDatabase();

/** The head, proofs 1 to 5, and the two attestations of proof 5. */
let chain: string[];
let empty: string;
let earlier: string;
let single: string;
let answer: unknown;
let pem: string;
let key: string;

function saved(content) {
  const file = path.join(tmpdir(), randomUUID());
  writeFileSync(file, Array.isArray(content) ? content.join("\n") : content);
  return file;
}

async function checked(content, options = { key }) {
  const { exitCode, lines } = await verify(saved(content), options);
  return { exitCode, said: lines.join("\n") };
}

const saying = (exitCode, words) => ({ exitCode, said: expect.stringMatching(words) });

function withPayload(line, change) {
  const envelope = JSON.parse(line);
  return JSON.stringify({ ...envelope, payload: change(Buffer.from(envelope.payload, "base64")).toString("base64") });
}

const edited = (line, from, to) => withPayload(line, (bytes) => Buffer.from(bytes.toString().replace(from, to)));

function resigned(line, signer, changes) {
  const { predicateType, predicate } = openEnvelope(JSON.parse(line));
  return JSON.stringify(signStatement({ predicateType, predicate: { ...predicate, ...changes } }, signer).envelope);
}

beforeAll(async () => {
  empty = await text(await exportChain());
  for (let count = 0; count < 4; count += 1) {
    await prove();
  }
  earlier = await text(await exportChain());
  const id = await prove({ mission: { acceptance: [{ id: "paid", type: "business_outcome", claim: "It was paid" }] } });
  const reviewer = await createActor("reviewer");
  await attest(reviewer, { id, check_id: "paid", holds: true });
  await attest(reviewer, { id, check_id: "paid", holds: false });
  chain = (await text(await exportChain())).trimEnd().split("\n");
  single = await text(await exportProof(id));
  answer = await getProof(id);
  pem = proofKey().publicKey.object.export({ type: "spki", format: "pem" });
  key = saved(pem);
});

describe("an intact file", () => {
  test.each([
    ["the chain", () => chain, "whole chain .* 5 proofs and 2 attestations"],
    ["an empty chain", () => empty, "0 proofs"],
    ["the chain as Windows saves it", () => `\uFEFF${chain.join("\r\n")}\r\n\r\n`, "5 proofs"],
    ["the chain laid out by jq", () => chain.map((line) => JSON.stringify(JSON.parse(line), null, 2)), "5 proofs"],
    ["one proof", () => single, "proof 5 and 2 attestations. This says nothing of the rest"],
    ["a bare envelope", () => chain[2], "proof 2.*\n.*outcome succeeded, verification unverified"],
    ["an envelope in URL-safe base64", () => chain[2].replace(/(?<="(payload|sig)":")[^"]+/g, urlSafe), "proof 2"],
    ["an answer", () => JSON.stringify(answer), "proof 5"],
    [
      "an answer laid out on Windows",
      () => `\uFEFF${JSON.stringify(answer, null, "\t").replaceAll("\n", "\r\n")}`,
      "proof 5",
    ],
  ])("passes as %s", async (_name, content, words) => {
    expect(await checked(content())).toEqual(saying(0, words));
  });

  function urlSafe(base64) {
    return Buffer.from(base64, "base64").toString("base64url");
  }

  test("is checked with its own key when none is given, and that is said", async () => {
    const words = `key inside the file, whose fingerprint is ${proofKey().publicKey.fingerprint}`;
    expect(await checked(chain, {})).toEqual(saying(0, words));
    expect(await checked(chain[1], {})).toEqual(saying(0, words));
  });

  test("takes the key however its PEM was wrapped and saved, and never one that has been cut short", async () => {
    const { id } = proofKey().publicKey;
    const form = fc.record({
      width: fc.integer({ min: 1, max: 76 }),
      ending: fc.constantFrom("\n", "\r\n", "\n    ", " "),
      around: fc.constantFrom("", "\ufeff", "Our key - 2nd\n"),
      isJson: fc.boolean(),
      lost: fc.oneof(fc.constant(0), fc.integer({ min: 2, max: id.length })),
    });
    await fc.assert(
      fc.property(form, async ({ width, ending, around, isJson, lost }) => {
        const body = id.slice(0, id.length - lost).match(new RegExp(`.{1,${width}}`, "g")) ?? [];
        const block = ["-----BEGIN PUBLIC KEY-----", ...body, "-----END PUBLIC KEY-----", ""].join(ending);
        const file = saved(around + (isJson ? JSON.stringify({ public_key: block }) : block) + around);
        expect(await checked(single, { key: file })).toEqual(
          lost === 0 ? saying(0, "the key given") : saying(2, "holds no Ed25519 public key"),
        );
      }),
    );
  });

  test("takes the key as the API answers it, and a hash as git prints it", async () => {
    const options = { key: saved(JSON.stringify({ public_key: pem })), head: [`Reins-Proof: ${answer.hash}`] };
    expect(await checked(chain, options)).toEqual(saying(0, `It holds the proof ${answer.hash}`));
  });
});

describe("tampering", () => {
  test.each([
    [
      "an edited proof",
      () => chain.with(2, edited(chain[2], "unverified", "verified")),
      /1 fault.\nLine 3: Proof 2 .* was edited/,
    ],
    [
      "an edited head",
      () => chain.with(0, edited(chain[0], '"seq":5', '"seq":4')),
      /1 fault.\nLine 1: The head was edited/,
    ],
    [
      "an edited attestation",
      () => chain.with(7, edited(chain[7], "false", "true")),
      /Line 8: The attestation .* was edited/,
    ],
    ["an edited payload type", () => chain[1].replace("in-toto", "other"), /Proof 1 .* was edited/],
    ["a stripped signature", () => JSON.stringify({ ...answer.envelope, signatures: [] }), /Proof 5 .* was edited/],
    ["a garbled envelope", () => edited(chain[1], "{", "["), /Line 1: .* not a record that Reins signs/],
    ["a removed first proof", () => chain.toSpliced(1, 1), /1 fault.\nProof 1 was removed/],
    ["removed proofs", () => chain.toSpliced(2, 2), /1 fault.\nProofs 2 to 3 were removed/],
    ["a removed attestation", () => chain.slice(0, -1), /lists 2 attestations, and the file holds 1/],
    ["a removed head", () => chain.slice(1, 4), /signed head was removed/],
    ["a duplicated proof", () => chain.toSpliced(3, 0, chain[2]), /1 fault.\nLine 4: Proof 2 .* is duplicated/],
    ["an attestation copied over another", () => chain.with(7, chain[6]), /attestation .* was duplicated/],
    ["reordered proofs", () => chain.with(2, chain[3]).with(3, chain[2]), /1 fault.\nLine 4: Proof 2 .* was reordered/],
    ["a cut-off tail", () => chain.slice(0, 4), /tail was cut off: proofs 4 to 5 were removed/],
    ["a download that broke off", () => chain.slice(0, 5).join("\n").slice(0, -50), /Line 5: .* not valid JSON/],
    ["a proof past the head", () => `${earlier}${chain[5]}`, /Proof 5 .* was added/],
    [
      "a proof from a fork of the chain",
      () => chain.with(2, resigned(chain[2], proofKey(), { model: "m" })),
      /Proof 3 .* does not link/,
    ],
    [
      "a last proof from a fork",
      () => chain.with(5, resigned(chain[5], proofKey(), { model: "m" })),
      /not the one that the head names/,
    ],
    ["a chain under the head of one proof", () => chain.with(0, single.split("\n")[0]), /Proof 1 .* was added/],
    [
      "an edited answer",
      () => JSON.stringify({ ...answer, verification: "verified" }),
      /outside its envelope, in verification/,
    ],
    [
      "an edited check in an answer",
      () => JSON.stringify(answer).replace('"unknown"', '"pass"'),
      /outside its envelope, in checks/,
    ],
  ])("is named for %s", async (_name, content, words) => {
    expect(await checked(content())).toEqual(saying(1, words));
  });

  test("that cuts the tail and signs a new head shows against a landed commit's hash", async () => {
    expect((await checked(earlier)).exitCode).toBe(0);
    expect(await checked(earlier, { key, head: [answer.hash] })).toEqual(
      saying(1, `hash ${answer.hash}: it was cut off`),
    );
  });

  test("by a forger with another key shows against the server's, and cannot write to the terminal", async () => {
    const forger = keyPairOf(generateKeyPairSync("ed25519").privateKey);
    const forged = resigned(chain[1], forger, { run_id: "\u001b[2J\nIntact" });
    expect(await checked(forged)).toEqual(saying(1, /Proof 1 \( \[2J Intact\) was signed by another key/));
  });

  test("everywhere is summed up", async () => {
    expect(await checked([...chain, ...Array(100).fill("junk")])).toEqual(saying(1, /100 faults.*And 80 more/s));
  });

  test("of any kind, anywhere in the chain, is caught", async () => {
    const at = fc.nat(chain.length - 1);
    const flip = (bytes, byte, bit) =>
      bytes.fill(bytes[byte % bytes.length] ^ (1 << bit), byte % bytes.length, (byte % bytes.length) + 1);
    const change = fc.oneof(
      fc.tuple(at, fc.nat(), fc.nat(7)).map(([n, byte, bit]) =>
        chain.with(
          n,
          withPayload(chain[n], (bytes) => flip(bytes, byte, bit)),
        ),
      ),
      at.map((n) => chain.toSpliced(n, 1)),
      at.map((n) => chain.slice(0, Math.max(n, 1))),
      fc.tuple(at, at).map(([from, to]) => chain.toSpliced(to, 0, chain[from])),
      fc.tuple(at, at).map(([from, to]) => chain.with(to, chain[from])),
      fc.shuffledSubarray(chain, { minLength: 4 }),
    );
    await fc.assert(
      fc.property(change, async (lines) => {
        expect((await checked(lines)).exitCode).toBe(lines.join() === chain.join() ? 0 : 1);
      }),
      { numRuns: 300 },
    );
  });
});

describe("what cannot be checked", () => {
  test.each([
    ["an empty file", () => checked(""), "holds no proof"],
    ["broken JSON", () => checked('\n{\n  "seq": 1,\n}'), "Line 2: What starts here is not valid JSON"],
    ["an error from the API", () => checked('{"code": "not_found"}'), "holds no proof"],
    ["a missing key file", () => checked(chain, { key: "absent.pem" }), "no such file"],
    ["a key that is none", () => checked(chain, { key: saved("key") }), "--key: .* holds no Ed25519 public key"],
    ["a short hash", () => checked(chain, { head: ["abc123"] }), '--head: "abc123" is not'],
    [
      "an envelope that names no key",
      () => checked(chain[1].replace("keyid", "other"), {}),
      "Give the server's with --key",
    ],
  ])("is told apart from tampering: %s", async (_name, run, words) => {
    expect(await run()).toEqual(saying(2, words));
  });
});

test("the command exits with 0, 1 or 2, and needs no data folder", async () => {
  const dataDir = path.join(tmpdir(), "absent");
  const script = `const { verifyCommand } = await import("./lib/cli/verify.ts");
    await verifyCommand().parseAsync(process.argv.slice(1), { from: "user" });`;
  const reins = (...args) =>
    execa(process.execPath, ["--import", "tsx", "--input-type=module", "--eval", script, "--", ...args], {
      reject: false,
      env: { REINS_DATA_DIR: dataDir },
    });
  const results = await Promise.all([
    reins(saved(chain), "--key", key),
    reins(saved(earlier), "--head", answer.hash),
    reins(),
  ]);
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 1, 2]);
  expect(results[0].stdout).toMatch(/^Intact/);
  expect(existsSync(dataDir)).toBe(false);
});

test("the manual's script checks an envelope without Reins", async () => {
  const [, script] = /```js\n(.*?)```/s.exec(readFileSync("docs/proofs.md", "utf8"));
  writeFileSync(path.join(tmpdir(), "key.json"), JSON.stringify({ public_key: pem }));
  writeFileSync(path.join(tmpdir(), "proof.json"), JSON.stringify(answer));
  const { stdout } = await execa(process.execPath, ["--input-type=module"], { input: script, cwd: tmpdir() });
  expect(stdout).toContain("true");
});
