import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { describeIssues } from "@/lib/base/issues";
import { config } from "@/lib/platform/config";
import { db, type Reader } from "@/lib/platform/db/connection";
import { readSetting, writeSetting } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { randomSecret, sha256 } from "@/lib/platform/secrets";
import type { Actor } from "./actor";
import { hashPassword } from "./passwords";
import { firstAdmin } from "./schema";
import { forgetAttempts } from "./throttle";
import { createAdmin } from "./users";

const LINK_HASH = "setup_link_hash";

/** Whether nobody can sign in yet. An admin who has only the bootstrap token cannot. */
export async function needsSetup(): Promise<boolean> {
  return (await db().user.findFirst({ where: { passwordHash: { not: null } }, select: { id: true } })) === null;
}

/** Makes a new link, which replaces any earlier one. */
export async function issueSetupLink(): Promise<string> {
  const token = randomSecret();
  await transact((tx) => writeSetting(tx, LINK_HASH, sha256(token)));
  return `${config().url}/setup?token=${token}`;
}

export async function setupLinkIsValid(token: string, reader: Reader = db()): Promise<boolean> {
  return (await readSetting(reader, LINK_HASH, z.string())) === sha256(token);
}

async function requireValidLink(token: string, reader: Reader): Promise<void> {
  if (!(await setupLinkIsValid(token, reader))) {
    throw new ReinsError(
      "forbidden",
      "This set-up link has been used or replaced. Sign in, or open the link that Reins printed when it last started.",
    );
  }
}

export async function redeemSetupLink(given: unknown): Promise<Actor> {
  const parsed = firstAdmin.safeParse(given);
  if (!parsed.success) {
    throw new ReinsError("invalid_input", describeIssues(parsed.error.issues));
  }
  const { token, name, email, password } = parsed.data;
  // The first check keeps strangers from the slow hash. The second settles a race.
  await requireValidLink(token, db());
  const passwordHash = await hashPassword(password);
  const admin = await transact(async (tx) => {
    await requireValidLink(token, tx);
    await tx.setting.delete({ where: { key: LINK_HASH } });
    return createAdmin(tx, { name, email, passwordHash }, "web");
  });
  forgetAttempts(email);
  return admin;
}
