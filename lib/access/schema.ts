import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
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
export const personName = z.string().transform(oneLine).pipe(title);

export const passwordReset = z.object({ token: z.string(), password });
export const newcomer = passwordReset.extend({ name: personName });
export const firstAdmin = newcomer.extend({ email });

export const passwordChange = closedObject({ current_password: z.string(), new_password: password });

const wayIn = z.enum(["password", "oidc", "github"]);

/** Why someone whom a provider vouches for is not let in. */
export type ProviderRefusal = "unverified" | "uninvited" | "tied_to_another";

export const personView = z.object({
  id: z.string(),
  name: z.string(),
  roles: z.array(role),
  email: z.string().nullable().describe("Null unless you are this person or an admin"),
  ways_in: z.array(wayIn).nullable().describe("How they sign in. Null unless you are this person or an admin"),
  created_at: z.iso.datetime(),
  removed_at: z.iso.datetime().nullable(),
});

export const newInvitation = closedObject({ email, roles });

export const invitationView = z.object({
  id: z.string(),
  email: z.string(),
  roles,
  status: z.enum(["open", "expired"]),
  expires_at: z.iso.datetime(),
});

const secretUrl = z.string().describe("It works once, and is shown only here");

export const createdInvitationView = invitationView.extend({ url: secretUrl });

export const resetLink = z.object({ url: secretUrl, expires_at: z.iso.datetime() });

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

export type PasswordChange = z.infer<typeof passwordChange>;
export type WayIn = z.infer<typeof wayIn>;
export type PersonView = z.infer<typeof personView>;
export type NewInvitation = z.infer<typeof newInvitation>;
export type InvitationView = z.infer<typeof invitationView>;
export type ResetLink = z.infer<typeof resetLink>;
export type NewToken = z.infer<typeof newToken>;
export type TokenView = z.infer<typeof tokenView>;
export type CreatedTokenView = z.infer<typeof createdTokenView>;
