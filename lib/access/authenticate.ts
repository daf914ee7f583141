import { ReinsError } from "@/lib/base/errors";
import type { Actor } from "./actor";
import { isCrossSite } from "./same-site";
import { sessionActor } from "./session-cookie";
import { tokenActor } from "./tokens";

/** Who made an API request: the owner of its bearer token, or else the person signed in to this site's pages. */
export async function authenticate(headers: Headers): Promise<Actor> {
  const bearer = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (bearer) {
    return tokenActor(bearer);
  }
  if (isCrossSite(headers)) {
    throw new ReinsError("forbidden", "This request came from another site. Use Reins's own pages, or an API token.");
  }
  const actor = await sessionActor(headers);
  if (!actor) {
    throw new ReinsError("unauthenticated", 'Sign in, or send an API token as "Authorization: Bearer TOKEN".');
  }
  return actor;
}
