import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { ReinsError } from "@/lib/base/errors";
import { singleton } from "@/lib/base/singleton";
import { config, keyPath } from "./config";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Reads a key from the keys folder, making it on first use. A crash cannot leave half a key. */
export function keyFile(name: string, create: () => Buffer | string): Buffer {
  return singleton(`key.${name}`, () => {
    const file = keyPath(name);
    if (!existsSync(file)) {
      mkdirSync(config().keysDir, { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.new`, create(), { mode: 0o600, flush: true });
      renameSync(`${file}.new`, file);
    }
    return readFileSync(file);
  });
}

export function deriveKey(purpose: "sealing" | "sessions" | "leases" | "identity"): Buffer {
  const master = keyFile("master.key", () => randomBytes(32));
  return Buffer.from(hkdfSync("sha256", master, "", purpose, 32));
}

/** Encrypts a value for the database, with AES-256-GCM. */
export function seal(plain: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", deriveKey("sealing"), nonce);
  const body = Buffer.concat([cipher.update(plain, "utf8"), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

export function unseal(sealed: string): string {
  const bytes = Buffer.from(sealed, "base64");
  const key = deriveKey("sealing");
  try {
    const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
  } catch {
    throw new ReinsError(
      "conflict",
      "A stored secret does not match keys/master.key. Restore that file, or enter the secret again.",
    );
  }
}

/** For whatever replaces a secret, which must work when the old one is lost. */
export function canUnseal(sealed: string): boolean {
  try {
    unseal(sealed);
    return true;
  } catch {
    return false;
  }
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}
