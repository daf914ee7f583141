import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { config } from "@/lib/platform/config";
import { db, type Reader } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { randomSecret, sha256 } from "@/lib/platform/secrets";
import type { AccessLink, User } from "@/prisma/generated/client";
import { hashPassword } from "./passwords";
import { forgetAttempts } from "./throttle";

const kinds = {
  invitation: { page: "/join", lifeMs: limits.invitationMs, where: { roles: { not: null } } },
  reset: { page: "/reset-password", lifeMs: limits.resetLinkMs, where: { roles: null } },
};

type Kind = keyof typeof kinds;

export function unexpired(): { expiresAt: { gt: Date } } {
  return { expiresAt: { gt: new Date() } };
}

/** Replaces any earlier link for the address. Only a hash is stored, so the URL cannot be shown again. */
export async function issueLink(
  tx: Tx,
  given: Pick<AccessLink, "email" | "roles" | "authorId">,
): Promise<AccessLink & { url: string }> {
  const { page, lifeMs } = kinds[given.roles === null ? "reset" : "invitation"];
  const token = randomSecret();
  await tx.accessLink.deleteMany({ where: { email: given.email } });
  const id = newId(given.roles === null ? "reset" : "invitation");
  const data = { ...given, id, hash: sha256(token), expiresAt: new Date(Date.now() + lifeMs) };
  return { ...(await tx.accessLink.create({ data })), url: `${config().url}${page}?token=${token}` };
}

export function findLink(kind: Kind, token: string, reader: Reader = db()): Promise<AccessLink | null> {
  return reader.accessLink.findFirst({ where: { hash: sha256(token), ...kinds[kind].where, ...unexpired() } });
}

async function requireLink(kind: Kind, token: string, reader: Reader): Promise<AccessLink> {
  const link = await findLink(kind, token, reader);
  if (!link) {
    throw new ReinsError("forbidden", "This link has been used, replaced or has expired. Ask an admin for a new one.");
  }
  return link;
}

/** `use` stores the password, and deletes the link. */
export async function redeemLink(
  kind: Kind,
  { token, password }: { token: string; password: string },
  use: (tx: Tx, link: AccessLink, passwordHash: string) => Promise<User>,
): Promise<User> {
  // The first check keeps strangers from the slow hash. The second settles a race.
  await requireLink(kind, token, db());
  const passwordHash = await hashPassword(password);
  return transact(async (tx) => {
    const person = await use(tx, await requireLink(kind, token, tx), passwordHash);
    await forgetAttempts(tx, person.email);
    return person;
  });
}
