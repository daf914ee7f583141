import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { isKnownBrowser } from "./known-browser";
import { passwordMatches } from "./passwords";
import { recordAccess } from "./record-access";
import { email } from "./schema";
import { throttled } from "./throttle";

const credentials = z.object({ email, password: z.string().min(1), mark: z.string().default("") });

/** Returns the id of the person whom the email and password name. */
export async function checkCredentials(given: unknown): Promise<string> {
  const { data } = credentials.safeParse(given);
  if (!data) {
    throw new ReinsError("invalid_input", "Enter your email address and your password.");
  }
  return throttled({ email: data.email, known: isKnownBrowser(data.email, data.mark) }, async () => {
    const where = { email: data.email };
    const before = await db().user.findUnique({ where });
    const matches = await passwordMatches(data.password, before?.passwordHash ?? null);
    // The check can wait its turn for seconds, in which the password may have been replaced.
    const user = await db().user.findUnique({ where });
    if (user && matches && user.passwordHash === before?.passwordHash) {
      return user.id;
    }
    if (user) {
      await transact(async (tx) => recordAccess(tx, "web", "sign_in_failed", user.email, "password"));
    }
    throw new ReinsError("unauthenticated", "The email or the password is wrong. Check both and try again.");
  });
}
