// DSSE 1.0 with Ed25519. Nothing here needs a database or a data folder, so `reins verify` uses it too.
import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { sha256 } from "@/lib/platform/secrets";
import type { Envelope } from "./schema";

const PAYLOAD_TYPE = "application/vnd.in-toto+json";

/** `id` is the key itself, as the one line of its PEM form, so every envelope says which key it claims. */
export type PublicKey = { id: string; fingerprint: string; object: KeyObject };

export type KeyPair = { publicKey: PublicKey; privateKey: KeyObject };

function describeKey(object: KeyObject): PublicKey {
  const der = object.export({ type: "spki", format: "der" });
  return { id: der.toString("base64"), fingerprint: sha256(der), object };
}

export function keyPairOf(privateKey: KeyObject): KeyPair {
  return { privateKey, publicKey: describeKey(createPublicKey(privateKey)) };
}

export function keyFromId(id: string | undefined): PublicKey | null {
  try {
    const object = createPublicKey({ key: Buffer.from(id ?? "", "base64"), type: "spki", format: "der" });
    return object.asymmetricKeyType === "ed25519" ? describeKey(object) : null;
  } catch {
    return null;
  }
}

export function preAuthenticationEncoding(type: string, payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);
}

export function signEnvelope(payload: Buffer, { privateKey, publicKey }: KeyPair): Envelope {
  const sig = sign(null, preAuthenticationEncoding(PAYLOAD_TYPE, payload), privateKey).toString("base64");
  return { payloadType: PAYLOAD_TYPE, payload: payload.toString("base64"), signatures: [{ keyid: publicKey.id, sig }] };
}

/** Node reads the standard and the URL-safe alphabet alike, as DSSE requires. */
export function payloadOf(envelope: Envelope): Buffer {
  return Buffer.from(envelope.payload, "base64");
}

export function isSignedBy(envelope: Envelope, key: PublicKey): boolean {
  const message = preAuthenticationEncoding(envelope.payloadType, payloadOf(envelope));
  return (
    envelope.payloadType === PAYLOAD_TYPE &&
    envelope.signatures.some(({ sig }) => verify(null, message, key.object, Buffer.from(sig, "base64")))
  );
}
