import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { transact } from "@/lib/platform/db/transact";
import { recordAccess } from "./record-access";
import type { WayIn } from "./schema";
import { loadPerson } from "./users";

/** Returns the id that the cookie is to hold. */
export function openSession(userId: string, way: WayIn): Promise<string> {
  return transact(async (tx) => {
    const { email } = await loadPerson(tx, userId);
    await tx.session.deleteMany({ where: { userId, expiresAt: { lte: new Date() } } });
    const data = { id: newId("session"), userId, expiresAt: new Date(Date.now() + limits.sessionMs) };
    recordAccess(tx, { id: userId, via: "web" }, "signed_in", email, way);
    return (await tx.session.create({ data })).id;
  });
}

export function closeSession(id: string): Promise<void> {
  return transact(async (tx) => {
    const session = await tx.session.findUnique({ where: { id }, include: { user: true } });
    if (session) {
      await tx.session.delete({ where: { id } });
      recordAccess(tx, { id: session.userId, via: "web" }, "signed_out", session.user.email);
    }
  });
}
