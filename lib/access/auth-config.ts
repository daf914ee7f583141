import { type Account, CredentialsSignin, type NextAuthConfig, type User } from "next-auth";
import type { Provider } from "next-auth/providers";
import Credentials from "next-auth/providers/credentials";
import GitHub from "next-auth/providers/github";
import { found, isReinsError, type ReinsError } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import { log } from "@/lib/platform/log";
import { admitIdentity } from "./admit-identity";
import { checkCredentials } from "./check-credentials";
import { readClaim } from "./read-claim";
import { sameSitePath } from "./same-site";
import { sessionCookie } from "./session-cookie";
import { closeSession, openSession } from "./session-records";
import { GITHUB, type SignInProvider, signInProviders } from "./sign-in-providers";

/** Carries a refusal through next-auth, which treats any other error as a fault. */
export class SignInRefused extends CredentialsSignin {
  constructor(readonly refusal: ReinsError) {
    super();
    this.code = refusal.code;
  }
}

async function authorize(given: unknown): Promise<User> {
  try {
    return { id: await checkCredentials(given) };
  } catch (error) {
    throw isReinsError(error) ? new SignInRefused(error) : error;
  }
}

function toNextAuth({ id, name, issuer, clientId, clientSecret }: SignInProvider): Provider {
  if (id === "github") {
    const enterprise = issuer === GITHUB ? undefined : { baseUrl: issuer };
    return GitHub({ clientId, clientSecret, enterprise, checks: ["pkce", "state"] });
  }
  // A provider need not put the address in its ID token, so the profile is read from its userinfo endpoint.
  return { type: "oidc", id, name, issuer, clientId, clientSecret, idToken: false, checks: ["pkce", "state", "nonce"] };
}

function providerOf(account: Account | null | undefined): SignInProvider | undefined {
  return signInProviders().find(({ id }) => id === account?.provider);
}

/** next-auth asks for one of these for each request. */
export function authConfig(): NextAuthConfig {
  const { name, secure, secret } = sessionCookie();
  let admitted: string | undefined;
  return {
    secret,
    trustHost: true,
    useSecureCookies: secure,
    cookies: { sessionToken: { name } },
    session: { strategy: "jwt", maxAge: limits.sessionMs / 1000 },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [Credentials({ authorize }), ...signInProviders().map(toNextAuth)],
    callbacks: {
      async signIn({ user, account, profile }) {
        const provider = providerOf(account);
        if (!provider) {
          admitted = user.id;
          return true;
        }
        const admission = await admitIdentity(
          provider,
          await readClaim(provider, profile, account?.access_token ?? ""),
        );
        if ("refusal" in admission) {
          return `/sign-in?error=${admission.refusal}`;
        }
        admitted = admission.userId;
        return true;
      },
      async jwt({ token, account }) {
        if (!account) {
          return { sub: token.sub };
        }
        const userId = found(admitted, "user", account.providerAccountId);
        return { sub: await openSession(userId, providerOf(account)?.id ?? "password") };
      },
      redirect: ({ url }) => sameSitePath(url),
    },
    events: {
      async signOut(message) {
        if ("token" in message && message.token?.sub) {
          await closeSession(message.token.sub);
        }
      },
    },
    logger: {
      error(error) {
        if (!(error instanceof SignInRefused)) {
          log().warn({ err: error }, "A sign-in request failed.");
        }
      },
    },
  };
}
