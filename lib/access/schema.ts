import { z } from "zod";
import { limits } from "@/lib/base/limits";
import { oneLine, title } from "@/lib/base/text";
import { role, roles } from "./roles";

/** What a form shows after a refused submission. `values` never holds a password. */
export type FormState = { error: string | null; values: Record<string, string> };

const LONGEST_EMAIL = 254;
const LONGEST_TOKEN_DAYS = 3650;

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(LONGEST_EMAIL, `Keep it within ${LONGEST_EMAIL} characters`)
  .regex(z.regexes.html5Email, "Give an address such as you@example.com");

export const password = z.string().min(limits.shortestPassword, `Use ${limits.shortestPassword} characters or more`);

/** A name goes into commit trailers, so it is one line. */
const personName = z.string().transform(oneLine).pipe(title);

export const firstAdmin = z.object({ token: z.string(), name: personName, email, password });

export const meView = z.object({ id: z.string(), name: z.string(), email: z.string(), roles: z.array(role) });

export const newToken = z.strictObject({
  name: title,
  roles,
  expires_in_days: z.number().positive().max(LONGEST_TOKEN_DAYS).nullish(),
});

export const tokenView = z.object({
  id: z.string(),
  name: z.string(),
  roles,
  owner: z.object({ id: z.string(), name: z.string() }),
  status: z.enum(["active", "expired", "revoked"]),
  created_at: z.iso.datetime(),
  expires_at: z.iso.datetime().nullable(),
  revoked_at: z.iso.datetime().nullable(),
});

export const createdTokenView = tokenView.extend({ token: z.string().describe("The secret. It is shown only here.") });

export type NewToken = z.infer<typeof newToken>;
export type TokenView = z.infer<typeof tokenView>;
export type CreatedTokenView = z.infer<typeof createdTokenView>;
