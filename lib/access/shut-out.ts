import type { Tx } from "@/lib/platform/db/transact";
import type { User } from "@/prisma/generated/client";

/** Ends every way in which the account can act or hear of anything, but for its password. */
export async function shutOut(tx: Tx, { id: userId, email }: User): Promise<void> {
  await tx.session.deleteMany({ where: { userId } });
  await tx.identity.deleteMany({ where: { userId } });
  await tx.recipient.deleteMany({ where: { userId } });
  await tx.accessLink.deleteMany({ where: { email } });
  await tx.apiToken.updateMany({ where: { userId, revokedAt: null }, data: { revokedAt: new Date() } });
}
