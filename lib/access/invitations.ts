import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { type Page, type PageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { AccessLink, User } from "@/prisma/generated/client";
import { issueLink, redeemLink } from "./access-links";
import type { Actor } from "./actor";
import { parseForm } from "./forms";
import { recordAccess } from "./record-access";
import { inOrder, type Role, roles } from "./roles";
import { type InvitationView, type NewInvitation, newcomer } from "./schema";
import { BOOTSTRAP_EMAIL } from "./users";

const isInvitation = { roles: { not: null } };

function rolesOf(invitation: AccessLink): Role[] {
  return fromJson(roles, invitation.roles ?? "null");
}

function viewOf(invitation: AccessLink): InvitationView {
  const { id, email, expiresAt } = invitation;
  const status = expiresAt.getTime() > Date.now() ? "open" : "expired";
  return { id, email, roles: rolesOf(invitation), status, expires_at: expiresAt.toISOString() };
}

async function loadInvitation(reader: Reader, id: string): Promise<AccessLink> {
  return found(await reader.accessLink.findFirst({ where: { id, ...isInvitation } }), "invitation", id);
}

export async function listInvitations(query: PageQuery): Promise<Page<InvitationView>> {
  return toPage(await db().accessLink.findMany(pageWindow(query, "desc", isInvitation)), query, viewOf);
}

export async function getInvitation(id: string): Promise<InvitationView> {
  return viewOf(await loadInvitation(db(), id));
}

export function invite(actor: Actor, { email, ...given }: NewInvitation): Promise<InvitationView & { url: string }> {
  return transact(async (tx) => {
    if (email === BOOTSTRAP_EMAIL || (await tx.user.findFirst({ where: { email, removedAt: null } }))) {
      throw new ReinsError("conflict", "email: Someone here has this address. Change their roles instead.");
    }
    const granted = inOrder(given.roles);
    const link = await issueLink(tx, { email, roles: JSON.stringify(granted), authorId: actor.id });
    recordAccess(tx, actor, "invited", email, granted.join(", "));
    return { ...viewOf(link), url: link.url };
  });
}

export function revokeInvitation(actor: Actor, id: string): Promise<InvitationView> {
  return transact(async (tx) => {
    const invitation = await loadInvitation(tx, id);
    await tx.accessLink.delete({ where: { id } });
    recordAccess(tx, actor, "invitation_revoked", invitation.email);
    return viewOf(invitation);
  });
}

/** Someone who was removed gets their account back under its old name, which their records carry. */
export async function join(
  tx: Tx,
  invitation: AccessLink,
  { name, passwordHash }: { name: string | undefined; passwordHash: string | null },
): Promise<User> {
  const { id, email } = invitation;
  const granted = rolesOf(invitation);
  const access = { passwordHash, roles: JSON.stringify(granted), removedAt: null };
  const create = { id: newId("user"), email, name: name ?? email, ...access };
  const person = await tx.user.upsert({ where: { email }, create, update: access });
  await tx.accessLink.delete({ where: { id } });
  recordAccess(tx, { id: person.id, via: "web" }, "joined", email, granted.join(", "));
  return person;
}

export async function acceptInvitation(given: unknown): Promise<User> {
  const { name, ...proof } = parseForm(newcomer, given);
  return redeemLink("invitation", proof, (tx, link, passwordHash) => join(tx, link, { name, passwordHash }));
}

/** The name that someone who is invited back will have. */
export async function formerName(email: string): Promise<string | undefined> {
  return (await db().user.findUnique({ where: { email } }))?.name;
}
