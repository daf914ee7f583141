import { config } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { log } from "@/lib/platform/log";
import { rememberSecret } from "@/lib/platform/masking";
import { sha256 } from "@/lib/platform/secrets";
import { issueSetupLink, needsSetup } from "./setup-link";
import { signInProviders } from "./sign-in-providers";
import { storeToken } from "./tokens";
import { BOOTSTRAP_EMAIL, createAdmin } from "./users";

const BOOTSTRAP_ADMIN = { name: "Bootstrap admin", email: BOOTSTRAP_EMAIL, passwordHash: null };

/** Opens the ways in to a new instance. It runs at every start. */
export async function prepareAccess(): Promise<{ setupLink: string | null }> {
  const { bootstrapToken } = config();
  for (const { clientSecret } of signInProviders()) {
    rememberSecret(clientSecret);
  }
  if (bootstrapToken) {
    rememberSecret(bootstrapToken);
    await bootstrap(bootstrapToken);
  }
  return { setupLink: (await needsSetup()) ? await issueSetupLink() : null };
}

async function bootstrap(secret: string): Promise<void> {
  await transact(async (tx) => {
    if ((await tx.user.count()) === 0) {
      const admin = await createAdmin(tx, BOOTSTRAP_ADMIN, "api");
      await storeToken(tx, admin, { name: "Bootstrap token", roles: ["admin"] }, secret);
    }
  });
  if (!(await db().apiToken.findUnique({ where: { hash: sha256(secret) } }))) {
    log().warn("REINS_BOOTSTRAP_TOKEN is ignored, since this database already has people. Create a token in Settings.");
  }
}
