import { request } from "@octokit/request";
import { z } from "zod";
import { GITHUB, type SignInProvider } from "./sign-in-providers";

/** Who a provider says has signed in. `emails` holds only verified addresses, the preferred one first. */
export type Claim = { subject: string; name: string | null; emails: string[] };

const REQUEST_MS = 15_000;

const oidcProfile = z.object({
  sub: z.string(),
  name: z.string().nullish(),
  email: z.string().nullish(),
  email_verified: z.unknown().optional(),
});

const githubProfile = z.object({ id: z.number(), login: z.string(), name: z.string().nullish() });

function oidcClaim(profile: unknown): Claim {
  const { sub, name = null, email, email_verified } = oidcProfile.parse(profile);
  // Some providers write the flag as text.
  const isVerified = email_verified === true || email_verified === "true";
  return { subject: sub, name, emails: email && isVerified ? [email.toLowerCase()] : [] };
}

/** A GitHub profile does not say whether its address is verified. The list of addresses does. */
async function githubClaim({ issuer }: SignInProvider, profile: unknown, accessToken: string): Promise<Claim> {
  const { id, login, name } = githubProfile.parse(profile);
  const { data } = await request("GET /user/emails", {
    baseUrl: issuer === GITHUB ? "https://api.github.com" : `${issuer}/api/v3`,
    headers: { authorization: `Bearer ${accessToken}` },
    per_page: 100,
    request: { signal: AbortSignal.timeout(REQUEST_MS) },
  });
  const verified = data.filter((one) => one.verified).toSorted((a, b) => Number(b.primary) - Number(a.primary));
  return { subject: String(id), name: name ?? login, emails: verified.map(({ email }) => email.toLowerCase()) };
}

export async function readClaim(provider: SignInProvider, profile: unknown, accessToken: string): Promise<Claim> {
  return provider.id === "github" ? githubClaim(provider, profile, accessToken) : oidcClaim(profile);
}
