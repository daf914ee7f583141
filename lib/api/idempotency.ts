import type { Actor } from "@/lib/access/actor";
import { canonicalJson } from "@/lib/base/canonical-json";
import { isReinsError, ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { exclusively } from "@/lib/platform/db/exclusively";
import { transact } from "@/lib/platform/db/transact";
import { seal, sha256, unseal } from "@/lib/platform/secrets";
import type { IdempotencyKey } from "@/prisma/generated/client";

type Claim = Pick<IdempotencyKey, "userId" | "key" | "requestHash">;

/** What the caller may do is part of the request: an answer can hold a token that a weaker caller must not see. */
function fingerprint({ roles, expiresAt }: Actor, request: unknown): string {
  return sha256(canonicalJson({ roles: roles.toSorted(), expiresAt, request }));
}

/** Returns the earlier use of the key, or else records this one. */
function claim({ userId, key, requestHash }: Claim): Promise<IdempotencyKey | null> {
  return transact(async (tx) => {
    const createdAt = new Date();
    const oldest = new Date(createdAt.getTime() - limits.idempotencyMs);
    await tx.idempotencyKey.deleteMany({ where: { createdAt: { lt: oldest } } });
    const earlier = await tx.idempotencyKey.findUnique({ where: { userId_key: { userId, key } } });
    if (!earlier) {
      await tx.idempotencyKey.create({ data: { userId, key, requestHash, createdAt } });
    }
    return earlier;
  });
}

function replay(earlier: IdempotencyKey, requestHash: string): unknown {
  if (earlier.requestHash !== requestHash) {
    throw new ReinsError(
      "conflict",
      "Idempotency-Key: This key was used for a different request, or by a token with other rights. Use a new key.",
    );
  }
  if (earlier.response === null) {
    throw new ReinsError(
      "conflict",
      "Idempotency-Key: The first request with this key was cut short. Check whether it took effect, and if not, use a new key.",
    );
  }
  return JSON.parse(unseal(earlier.response)).answer;
}

async function perform({ userId, key }: Claim, work: () => Promise<unknown>): Promise<unknown> {
  const where = { userId, key };
  try {
    const answer = await work();
    const response = seal(JSON.stringify({ answer }));
    await transact((tx) => tx.idempotencyKey.updateMany({ where, data: { response } }));
    return answer;
  } catch (error) {
    // A refusal changed nothing, so its key is free again. After a fault nobody knows, so the key stays taken.
    if (isReinsError(error)) {
      await transact((tx) => tx.idempotencyKey.deleteMany({ where }));
    }
    throw error;
  }
}

/** Does `work` at most once for a person's key, and gives each repeat the first answer. */
export function oncePerKey(
  actor: Actor,
  key: string,
  request: unknown,
  work: () => Promise<unknown>,
): Promise<unknown> {
  if (key === "" || key.length > limits.idempotencyKeyLength) {
    throw new ReinsError("invalid_input", `Idempotency-Key: Use 1 to ${limits.idempotencyKeyLength} characters.`);
  }
  const use = { userId: actor.id, key, requestHash: fingerprint(actor, request) };
  return exclusively(`idempotency:${actor.id}:${key}`, async () => {
    const earlier = await claim(use);
    return earlier ? replay(earlier, use.requestHash) : perform(use, work);
  });
}
