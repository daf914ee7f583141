import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { fromJson } from "@/lib/platform/db/stored";
import { inTurn } from "@/lib/platform/turns";

/** Each hash carries its own cost, so that the cost can rise without locking anyone out. */
const storedHash = z.object({
  cost: z.object({ N: z.number(), r: z.number(), p: z.number() }),
  salt: z.base64(),
  key: z.base64(),
});

type StoredHash = z.infer<typeof storedHash>;

const COST = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;
const MAX_MEMORY = 256 * 1024 * 1024;

/** One at a time, so that a flood of sign-ins cannot take the threads that file access needs. */
function derive(password: string, { cost, salt }: Omit<StoredHash, "key">): Promise<Buffer> {
  const work = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      scrypt(password.normalize("NFKC"), salt, KEY_BYTES, { ...cost, maxmem: MAX_MEMORY }, (error, key) =>
        error ? reject(error) : resolve(key),
      );
    });
  return inTurn("scrypt", work);
}

export async function hashPassword(password: string): Promise<string> {
  const recipe = { cost: COST, salt: randomBytes(16).toString("base64") };
  const key = await derive(password, recipe);
  return JSON.stringify({ ...recipe, key: key.toString("base64") });
}

/** With no hash it does the same work, so that the time taken does not tell who has an account. */
export async function passwordMatches(password: string, hash: string | null): Promise<boolean> {
  if (hash === null) {
    await hashPassword(password);
    return false;
  }
  const stored = fromJson(storedHash, hash);
  return timingSafeEqual(await derive(password, stored), Buffer.from(stored.key, "base64"));
}
