import { type Tx, transact } from "@/lib/platform/db/transact";
import type { User } from "@/prisma/generated/client";
import { unexpired } from "./access-links";
import { join } from "./invitations";
import type { Claim } from "./read-claim";
import { recordAccess } from "./record-access";
import { type ProviderRefusal, personName } from "./schema";
import type { SignInProvider } from "./sign-in-providers";
import { BOOTSTRAP_EMAIL } from "./users";

export type Admission = { userId: string } | { refusal: ProviderRefusal };

async function personWith(tx: Tx, emails: string[]): Promise<User | undefined> {
  const people = await tx.user.findMany({ where: { email: { in: emails, not: BOOTSTRAP_EMAIL }, removedAt: null } });
  return emails.flatMap((email) => people.filter((person) => person.email === email))[0];
}

async function joinIfInvited(tx: Tx, { emails, name }: Claim): Promise<User | null> {
  const where = { email: { in: emails }, roles: { not: null }, ...unexpired() };
  const invitation = await tx.accessLink.findFirst({ where, orderBy: { id: "asc" } });
  const person = { name: personName.safeParse(name).data, passwordHash: null };
  return invitation && join(tx, invitation, person);
}

/**
 * There is no sign-up. A verified address finds a person or an invitation once, and from then on only the subject
 * counts, so whoever is later given the same address at the provider does not get the account with it.
 */
export function admitIdentity(provider: Pick<SignInProvider, "id" | "issuer">, claim: Claim): Promise<Admission> {
  const { issuer } = provider;
  const { subject, emails } = claim;
  return transact(async (tx): Promise<Admission> => {
    const tied = await tx.identity.findUnique({ where: { issuer_subject: { issuer, subject } } });
    if (tied) {
      return { userId: tied.userId };
    }
    if (emails.length === 0) {
      return { refusal: "unverified" };
    }
    const person = (await personWith(tx, emails)) ?? (await joinIfInvited(tx, claim));
    if (!person) {
      return { refusal: "uninvited" };
    }
    const userId = person.id;
    if (await tx.identity.findUnique({ where: { userId_issuer: { userId, issuer } } })) {
      recordAccess(tx, "web", "sign_in_failed", person.email, provider.id);
      return { refusal: "tied_to_another" };
    }
    await tx.identity.create({ data: { issuer, subject, userId } });
    recordAccess(tx, { id: userId, via: "web" }, "identity_linked", person.email, provider.id);
    return { userId };
  });
}
