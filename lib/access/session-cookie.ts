import { getToken } from "next-auth/jwt";
import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { deriveKey } from "@/lib/platform/secrets";
import type { Actor } from "./actor";
import { actorOf } from "./users";

/** Not next-auth's default name: cookies ignore ports, so any other app on localhost could overwrite that one. */
export function sessionCookie(): { name: string; secure: boolean; secret: string } {
  const secure = config().url.startsWith("https:");
  const name = secure ? "__Host-reins.session" : "reins.session";
  return { name, secure, secret: deriveKey("sessions").toString("base64") };
}

/** The cookie holds only a session's id, so a sign-out or a change of roles holds from the next request. */
export async function sessionActor(headers: Headers): Promise<Actor | null> {
  const { name, secret } = sessionCookie();
  const token = await getToken({ req: { headers: { cookie: headers.get("cookie") ?? "" } }, cookieName: name, secret });
  const session = token?.sub
    ? await db().session.findUnique({ where: { id: token.sub }, include: { user: true } })
    : null;
  if (!session || session.expiresAt.getTime() <= Date.now()) {
    return null;
  }
  return { ...actorOf(session.user, "web"), sessionId: session.id };
}
