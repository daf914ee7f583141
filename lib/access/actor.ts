import { ReinsError } from "@/lib/base/errors";
import { can, ownersRights, type Permission, type Role, roleNeeded } from "./roles";

/** The person behind a request, with the roles that this request may use. */
export type Actor = {
  id: string;
  name: string;
  email: string;
  roles: Role[];
  via: "web" | "api" | "cli" | "mcp";
  /** When the request's API token expires, if it does. */
  expiresAt?: Date;
  /** Whether the request is held to less than the person may do: by its token's roles, or as an assistant's. */
  narrowed?: boolean;
  /** The session, when the request came from a browser. */
  sessionId?: string;
};

export function may({ roles, narrowed }: Actor, permission: Permission): boolean {
  return can(roles, permission) || (ownersRights.includes(permission) && !narrowed);
}

export function requirePermission(actor: Actor, permission: Permission): void {
  if (!may(actor, permission)) {
    throw new ReinsError("forbidden", `${roleNeeded(permission)} Ask an admin, or use a token that has it.`);
  }
}

export function ownerRefusal(actor: Actor, ownerId: string, permission: Permission): string | undefined {
  const isAllowed = actor.id === ownerId || can(actor.roles, permission);
  return isAllowed ? undefined : `You are not its owner. ${roleNeeded(permission)}`;
}

/** For an operation whose own permission covers only what the actor owns. `permission` covers everyone else's. */
export function requireOwnerOr(actor: Actor, ownerId: string, permission: Permission): void {
  const refusal = ownerRefusal(actor, ownerId, permission);
  if (refusal) {
    throw new ReinsError("forbidden", refusal);
  }
}

/** How a commit's trailer names a person. Git takes the first address that it finds, so the name can hold none. */
export function signatureOf({ name, email }: Actor): string {
  return `${name.replace(/[<>]/g, "")} <${email}>`;
}
