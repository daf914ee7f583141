import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import type { User } from "@/prisma/generated/client";
import type { Actor } from "./actor";
import { roles } from "./roles";

export function actorOf(user: User, via: Actor["via"]): Actor {
  return { id: user.id, name: user.name, email: user.email, roles: fromJson(roles, user.roles), via };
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
