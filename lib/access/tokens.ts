import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { type Page, type PageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { DAY_MS } from "@/lib/base/time-units";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { randomSecret, sha256 } from "@/lib/platform/secrets";
import type { ApiToken, User } from "@/prisma/generated/client";
import type { Actor } from "./actor";
import { can, covers, type Role, roleName, roles, sharedRoles } from "./roles";
import type { CreatedTokenView, NewToken, TokenView } from "./schema";
import { actorOf } from "./users";

type OwnedToken = ApiToken & { user: User };

const include = { user: true } as const;

function statusOf(token: ApiToken): TokenView["status"] {
  if (token.revokedAt) {
    return "revoked";
  }
  return token.expiresAt && token.expiresAt.getTime() <= Date.now() ? "expired" : "active";
}

function viewOf(token: OwnedToken): TokenView {
  return {
    id: token.id,
    name: token.name,
    roles: fromJson(roles, token.roles),
    owner: { id: token.user.id, name: token.user.name },
    status: statusOf(token),
    created_at: token.createdAt.toISOString(),
    expires_at: token.expiresAt?.toISOString() ?? null,
    revoked_at: token.revokedAt?.toISOString() ?? null,
  };
}

function rolesInForce(token: OwnedToken): Role[] {
  return sharedRoles(fromJson(roles, token.roles), fromJson(roles, token.user.roles));
}

export async function tokenActor(secret: string): Promise<Actor> {
  const token = await db().apiToken.findUnique({ where: { hash: sha256(secret) }, include });
  const status = token ? statusOf(token) : "not known here";
  if (!token || status !== "active") {
    throw new ReinsError("unauthenticated", `This API token is ${status}. Create one in Settings.`);
  }
  const person = actorOf(token.user, "api");
  const inForce = rolesInForce(token);
  const narrowed = !person.roles.every((held) => covers(inForce, held));
  return { ...person, roles: inForce, narrowed, expiresAt: token.expiresAt ?? undefined };
}

/** With no lifetime given, a token lasts as long as the one that makes it. */
function expiryFor(actor: Actor, days: NewToken["expires_in_days"]): Date | null {
  if (!days) {
    return actor.expiresAt ?? null;
  }
  const expiresAt = new Date(Date.now() + days * DAY_MS);
  if (actor.expiresAt && expiresAt > actor.expiresAt) {
    throw new ReinsError(
      "forbidden",
      `expires_in_days: A token cannot outlive the one that makes it, which expires at ${actor.expiresAt.toISOString()}. Ask for less, or leave it out.`,
    );
  }
  return expiresAt;
}

export async function storeToken(tx: Tx, actor: Actor, input: NewToken, secret: string): Promise<TokenView> {
  const beyond = input.roles.find((wanted) => !covers(actor.roles, wanted));
  if (beyond) {
    throw new ReinsError(
      "forbidden",
      `roles: You cannot grant ${roleName(beyond)}, a role that you lack. Leave it out.`,
    );
  }
  const data = {
    id: newId("token"),
    userId: actor.id,
    name: input.name,
    hash: sha256(secret),
    roles: JSON.stringify([...new Set(input.roles)]),
    expiresAt: expiryFor(actor, input.expires_in_days),
  };
  recordChange(tx, actor, { kind: "token", id: data.id, action: "created" });
  return viewOf(await tx.apiToken.create({ data, include }));
}

export async function createToken(actor: Actor, input: NewToken): Promise<CreatedTokenView> {
  const token = `reins_${randomSecret()}`;
  return { ...(await transact((tx) => storeToken(tx, actor, input, token))), token };
}

/** An admin sees everyone's tokens, since the bootstrap token has no other owner who could revoke it. */
function visibleTo(actor: Actor): { userId?: string } {
  return can(actor.roles, "instance.manage") ? {} : { userId: actor.id };
}

async function findToken(reader: Reader, actor: Actor, id: string): Promise<OwnedToken> {
  return found(await reader.apiToken.findFirst({ where: { id, ...visibleTo(actor) }, include }), "token", id);
}

export async function listTokens(actor: Actor, query: PageQuery): Promise<Page<TokenView>> {
  const rows = await db().apiToken.findMany({ ...pageWindow(query, "desc", visibleTo(actor)), include });
  return toPage(rows, query, viewOf);
}

export async function getToken(actor: Actor, id: string): Promise<TokenView> {
  return viewOf(await findToken(db(), actor, id));
}

export function revokeToken(actor: Actor, id: string): Promise<TokenView> {
  return transact(async (tx) => {
    const token = await findToken(tx, actor, id);
    if (!rolesInForce(token).every((held) => covers(actor.roles, held))) {
      throw new ReinsError("forbidden", "A token cannot revoke a stronger one. Revoke it in Settings.");
    }
    if (token.revokedAt) {
      return viewOf(token);
    }
    recordChange(tx, actor, { kind: "token", id, action: "removed" });
    return viewOf(await tx.apiToken.update({ where: { id }, data: { revokedAt: new Date() }, include }));
  });
}
