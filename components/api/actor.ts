"use client";

import { createContext, use } from "react";
import { type Actor, may, ownerRefusal } from "@/lib/access/actor";
import { type Permission, roleNeeded } from "@/lib/access/roles";

export const ActorContext = createContext<Actor | null>(null);

export function useActor(): Actor {
  const actor = use(ActorContext);
  if (actor === null) {
    throw new Error("useActor works only on pages for a signed-in person.");
  }
  return actor;
}

/** Why the signed-in person may not do this, or nothing when they may. The server checks again. */
export function useRefusal(permission: Permission | undefined): string | undefined {
  const actor = use(ActorContext);
  return permission === undefined || (actor && may(actor, permission)) ? undefined : roleNeeded(permission);
}

/** The same for what an owner may do, and anyone else only with `permission`. */
export function useOwnerRefusal(ownerId: string, permission: Permission): string | undefined {
  return ownerRefusal(useActor(), ownerId, permission);
}
