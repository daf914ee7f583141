import { found, ReinsError } from "@/lib/base/errors";
import { type Page, type PageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import type { Identity, User } from "@/prisma/generated/client";
import type { Actor } from "./actor";
import { recordAccess } from "./record-access";
import { can, inOrder, type Role, roles } from "./roles";
import type { PersonView, WayIn } from "./schema";
import { shutOut } from "./shut-out";
import { signInProviders } from "./sign-in-providers";
import { adminsWhoCanSignIn, loadPerson } from "./users";

type Person = User & { identities: Identity[] };

const include = { identities: true } as const;

function waysIn({ passwordHash, identities }: Person): WayIn[] {
  const tied = signInProviders().filter(({ issuer }) => identities.some((identity) => identity.issuer === issuer));
  const providers = tied.map(({ id }) => id);
  return passwordHash === null ? providers : ["password", ...providers];
}

function viewOf(person: Person, reader: Actor): PersonView {
  const seesAccount = reader.id === person.id || can(reader.roles, "people.manage");
  return {
    id: person.id,
    name: person.name,
    roles: person.removedAt ? [] : fromJson(roles, person.roles),
    email: seesAccount ? person.email : null,
    ways_in: seesAccount ? waysIn(person) : null,
    created_at: person.createdAt.toISOString(),
    removed_at: person.removedAt?.toISOString() ?? null,
  };
}

export async function listPeople(actor: Actor, query: PageQuery & { removed: boolean }): Promise<Page<PersonView>> {
  const filter = { removedAt: query.removed ? { not: null } : null };
  const rows = await db().user.findMany({ ...pageWindow(query, "asc", filter), include });
  return toPage(rows, query, (person) => viewOf(person, actor));
}

export async function getPerson(actor: Actor, id: string, reader: Reader = db()): Promise<PersonView> {
  return viewOf(found(await reader.user.findUnique({ where: { id }, include }), "user", id), actor);
}

/** Whatever a person was given, or gave out, under a role ends with the role. */
async function keepOnly(tx: Tx, person: User, kept: Role[]): Promise<void> {
  if (fromJson(roles, person.roles).includes("admin") && !kept.includes("admin")) {
    if ((await adminsWhoCanSignIn(tx)).every((id) => id === person.id)) {
      throw new ReinsError(
        "conflict",
        `${person.name} is the last admin: no other can sign in. Make someone else an admin first.`,
      );
    }
    await tx.accessLink.deleteMany({ where: { authorId: person.id } });
  }
  if (!can(kept, "proposals.decide")) {
    await tx.unit.updateMany({ where: { assigneeId: person.id }, data: { assigneeId: null } });
  }
  await tx.user.update({ where: { id: person.id }, data: { roles: JSON.stringify(kept) } });
}

export function changeRoles(actor: Actor, id: string, given: Role[]): Promise<PersonView> {
  return transact(async (tx) => {
    const person = await loadPerson(tx, id);
    const before = fromJson(roles, person.roles).join(", ");
    const kept = inOrder(given);
    if (kept.join(", ") !== before) {
      await keepOnly(tx, person, kept);
      recordAccess(tx, actor, "roles_changed", person.email, `from ${before} to ${kept.join(", ")}`);
    }
    return getPerson(actor, id, tx);
  });
}

/** The row stays for the records that name it, with the least role and no way in. */
export function removePerson(actor: Actor, id: string): Promise<PersonView> {
  return transact(async (tx) => {
    const person = await loadPerson(tx, id);
    await keepOnly(tx, person, ["viewer"]);
    await tx.user.update({ where: { id }, data: { removedAt: new Date(), passwordHash: null } });
    await shutOut(tx, person);
    recordAccess(tx, actor, "removed", person.email);
    return getPerson(actor, id, tx);
  });
}
