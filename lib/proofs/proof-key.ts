import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { singleton } from "@/lib/base/singleton";
import { keyPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { keyFile } from "@/lib/platform/secrets";
import { isSignedBy, type KeyPair, keyPairOf } from "./envelope";
import { openEnvelope, parseJson } from "./statements";

const KEY_FILE = "proof.key";

function newKey(): Buffer | string {
  return generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
}

function refuse(fault: string, cause?: unknown): never {
  const file = keyPath(KEY_FILE);
  throw new Error(`${file} ${fault}. Restore it from a backup: another key would break the chain of proofs.`, {
    cause,
  });
}

function readKey(pem: Buffer): KeyPair {
  try {
    return keyPairOf(createPrivateKey(pem));
  } catch (cause) {
    refuse("is not a private key", cause);
  }
}

export function proofKey(): KeyPair {
  return singleton("proof-key", () => readKey(keyFile(KEY_FILE, newKey)));
}

/** Loads the key ahead of any transaction, and refuses to go on with one that did not sign the stored proofs. */
export async function prepareProofKey(): Promise<void> {
  const latest = await db().proof.findFirst({ orderBy: { seq: "desc" }, select: { envelope: true } });
  keyFile(KEY_FILE, latest ? () => refuse("is missing, and it signed the stored proofs") : newKey);
  const { publicKey } = proofKey();
  const envelope = latest && openEnvelope(parseJson(latest.envelope))?.envelope;
  // A damaged proof shows as damaged, and is no reason to keep the server down.
  if (envelope && envelope.signatures[0]?.keyid !== publicKey.id && !isSignedBy(envelope, publicKey)) {
    refuse("is not the key that signed the stored proofs");
  }
}
