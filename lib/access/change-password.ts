import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import type { Actor } from "./actor";
import { hashPassword, passwordMatches } from "./passwords";
import { recordAccess } from "./record-access";
import type { PasswordChange } from "./schema";
import { throttled } from "./throttle";
import { loadPerson } from "./users";

const WRONG = "current_password: This is not your password. Check it and try again.";

/** Signs out every browser but the one that asks. */
export async function changePassword(actor: Actor, { current_password, new_password }: PasswordChange): Promise<void> {
  const { id, email, passwordHash: current } = await loadPerson(db(), actor.id);
  if (current === null) {
    throw new ReinsError("conflict", "This account has no password. To set one, ask an admin for a reset link.");
  }
  await throttled({ email, known: true }, async () => {
    if (!(await passwordMatches(current_password, current))) {
      throw new ReinsError("invalid_input", WRONG);
    }
  });
  const passwordHash = await hashPassword(new_password);
  await transact(async (tx) => {
    // A reset or a removal during the slow hashes must not be undone.
    const { count } = await tx.user.updateMany({ where: { id, passwordHash: current }, data: { passwordHash } });
    if (count === 0) {
      throw new ReinsError("invalid_input", WRONG);
    }
    await tx.session.deleteMany({ where: { userId: id, id: { not: actor.sessionId } } });
    await tx.accessLink.deleteMany({ where: { email } });
    recordAccess(tx, actor, "password_changed", email);
  });
}
