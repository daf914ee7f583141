import { z } from "zod";
import { ReinsError } from "@/lib/base/errors";
import { db } from "@/lib/platform/db/connection";
import { passwordMatches } from "./passwords";
import { email } from "./schema";
import { throttled } from "./throttle";

const credentials = z.object({ email, password: z.string().min(1) });

/** Returns the id of the person whom the email and password name. */
export async function checkCredentials(given: unknown): Promise<string> {
  const { data } = credentials.safeParse(given);
  if (!data) {
    throw new ReinsError("invalid_input", "Enter your email address and your password.");
  }
  return throttled(data.email, async () => {
    const user = await db().user.findUnique({ where: { email: data.email } });
    const matches = await passwordMatches(data.password, user?.passwordHash ?? null);
    if (!user || !matches) {
      throw new ReinsError("unauthenticated", "The email or the password is wrong. Check both and try again.");
    }
    return user.id;
  });
}
