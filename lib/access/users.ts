import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import type { User } from "@/prisma/generated/client";
import type { Actor } from "./actor";
import { roles } from "./roles";
import { signInProviders } from "./sign-in-providers";

/** The owner of the bootstrap token, who never signs in. */
export const BOOTSTRAP_EMAIL = "bootstrap@reins.invalid";

export function actorOf(user: User, via: Actor["via"]): Actor {
  return { id: user.id, name: user.name, email: user.email, roles: fromJson(roles, user.roles), via };
}

/** Someone who has not been removed. */
export async function loadPerson(reader: Reader, id: string): Promise<User> {
  return found(await reader.user.findFirst({ where: { id, removedAt: null } }), "user", id);
}

/** A token is no way to sign in, and neither is an identity at a provider that is no longer set up. */
export async function adminsWhoCanSignIn(reader: Reader): Promise<string[]> {
  const issuers = signInProviders().map(({ issuer }) => issuer);
  const hasWayIn = [{ passwordHash: { not: null } }, { identities: { some: { issuer: { in: issuers } } } }];
  const where = { roles: { contains: JSON.stringify("admin") }, OR: hasWayIn };
  return (await reader.user.findMany({ where, select: { id: true } })).map(({ id }) => id);
}

export async function createAdmin(
  tx: Tx,
  person: Pick<User, "name" | "email" | "passwordHash">,
  via: Actor["via"],
): Promise<Actor> {
  if (await tx.user.findUnique({ where: { email: person.email } })) {
    throw new ReinsError("conflict", "email: Another account has this address. Use a different one.");
  }
  const user = await tx.user.create({ data: { ...person, id: newId("user"), roles: JSON.stringify(["admin"]) } });
  const admin = actorOf(user, via);
  recordChange(tx, admin, { kind: "user", id: admin.id, action: "created" });
  return admin;
}
