import { generateKeyPairSync } from "node:crypto";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { afterEach, beforeAll, expect, test } from "vitest";
import { dataPath } from "@/lib/platform/config";
import { transact } from "@/lib/platform/db/transact";
import { withDatabase } from "@/lib/testing/database";
import { prove } from "@/lib/testing/proofs";
import { prepareProofKey } from "./proof-key";
import { getProof } from "./read-proofs";

withDatabase();

const file = dataPath("keys", "proof.key");
let original: Buffer;
let runId: string;

function restart() {
  Reflect.deleteProperty(globalThis, Symbol.for("reins.proof-key"));
  Reflect.deleteProperty(globalThis, Symbol.for("reins.key.proof.key"));
  return prepareProofKey();
}

beforeAll(async () => {
  await prepareProofKey();
  original = readFileSync(file);
  runId = await prove();
});

afterEach(() => writeFileSync(file, original));

test("the first start makes a key that only its owner can read, and later starts keep it", async () => {
  await restart();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await getProof(runId)).signature_valid).toBe(true);
});

test("a missing key stops the start, and no new one is made", async () => {
  rmSync(file);
  await expect(restart()).rejects.toThrow(/proof\.key is missing.*Restore it/);
  expect(existsSync(file)).toBe(false);
});

test("another key stops the start", async () => {
  writeFileSync(file, generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }));
  await expect(restart()).rejects.toThrow("is not the key that signed the stored proofs");
});

test("a damaged key stops the start", async () => {
  writeFileSync(file, "");
  await expect(restart()).rejects.toThrow("proof.key is not a private key");
});

test("a damaged proof does not", async () => {
  await transact((tx) => tx.proof.update({ where: { runId }, data: { envelope: "{" } }));
  await expect(restart()).resolves.toBeUndefined();
});
