import { ReinsError } from "@/lib/base/errors";
import { closeDatabase, openDatabase } from "@/lib/platform/db/connection";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { User } from "@/prisma/generated/client";
import { issueLink, redeemLink } from "./access-links";
import type { Actor } from "./actor";
import { parseForm } from "./forms";
import { recordAccess } from "./record-access";
import { passwordReset, type ResetLink } from "./schema";
import { shutOut } from "./shut-out";
import { BOOTSTRAP_EMAIL, loadPerson } from "./users";

async function issueReset(tx: Tx, { email }: User, by?: Actor): Promise<ResetLink> {
  if (email === BOOTSTRAP_EMAIL) {
    throw new ReinsError("conflict", "This account only owns the bootstrap token. Invite a person instead.");
  }
  const { url, expiresAt } = await issueLink(tx, { email, roles: null, authorId: by?.id ?? null });
  recordAccess(tx, by ?? "cli", "reset_issued", email);
  return { url, expires_at: expiresAt.toISOString() };
}

export function resetLinkFor(actor: Actor, id: string): Promise<ResetLink> {
  return transact(async (tx) => issueReset(tx, await loadPerson(tx, id), actor));
}

/** `reins reset-password`. It opens the database beside a server that may be running, and returns the link. */
export async function resetPasswordOnServer(email: string): Promise<string> {
  await openDatabase("guest");
  const issued = transact(async (tx) => {
    const person = await tx.user.findFirst({ where: { email: email.trim().toLowerCase(), removedAt: null } });
    if (!person) {
      throw new ReinsError("not_found", `Nobody here has the address "${email}". Check it, and REINS_DATA_DIR.`);
    }
    return issueReset(tx, person);
  });
  return (await issued.finally(closeDatabase)).url;
}

/** A reset is for an account that is lost or in the wrong hands, so nothing that it had before goes on working. */
export async function resetPassword(given: unknown): Promise<User> {
  return redeemLink("reset", parseForm(passwordReset, given), async (tx, { email }, passwordHash) => {
    const person = await tx.user.update({ where: { email }, data: { passwordHash } });
    await shutOut(tx, person);
    recordAccess(tx, { id: person.id, via: "web" }, "password_reset", email);
    return person;
  });
}
