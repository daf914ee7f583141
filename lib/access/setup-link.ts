import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { config } from "@/lib/platform/config";
import { db, type Reader } from "@/lib/platform/db/connection";
import { readSetting, writeSetting } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { randomSecret, sha256 } from "@/lib/platform/secrets";
import type { Actor } from "./actor";
import { parseForm } from "./forms";
import { hashPassword } from "./passwords";
import { firstAdmin } from "./schema";
import { signInProviders } from "./sign-in-providers";
import { adminsWhoCanSignIn, createAdmin } from "./users";

const LINK_HASH = "setup_link_hash";

/** Whether no admin can sign in. One who has only the bootstrap token cannot. */
export async function needsSetup(reader: Reader = db()): Promise<boolean> {
  return (await adminsWhoCanSignIn(reader)).length === 0;
}

/** The bootstrap token can invite people before there is an admin, so this is not the same as needing set-up. */
export async function nobodyCanSignIn(): Promise<boolean> {
  return signInProviders().length === 0 && (await db().user.count({ where: { passwordHash: { not: null } } })) === 0;
}

/** Makes a new link, which replaces any earlier one. */
export async function issueSetupLink(): Promise<string> {
  const token = randomSecret();
  await transact((tx) => writeSetting(tx, LINK_HASH, sha256(token)));
  return `${config().url}/setup?token=${token}`;
}

export async function setupLinkIsValid(token: string, reader: Reader = db()): Promise<boolean> {
  return (await readSetting(reader, LINK_HASH, z.string())) === sha256(token) && needsSetup(reader);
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
  const { token, name, email, password } = parseForm(firstAdmin, given);
  // The first check keeps strangers from the slow hash. The second settles a race.
  await requireValidLink(token, db());
  const passwordHash = await hashPassword(password);
  return transact(async (tx) => {
    await requireValidLink(token, tx);
    await tx.setting.delete({ where: { key: LINK_HASH } });
    await tx.accessLink.deleteMany({ where: { email } });
    return createAdmin(tx, { name, email, passwordHash }, "web");
  });
}
