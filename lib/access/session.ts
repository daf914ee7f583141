import { headers } from "next/headers";
import { redirect } from "next/navigation";
import NextAuth, { CredentialsSignin, type NextAuthConfig, type User } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { cache } from "react";
import { isReinsError, type ReinsError } from "@/lib/base/errors";
import { log } from "@/lib/platform/log";
import type { Actor } from "./actor";
import { checkCredentials } from "./check-credentials";
import { PATH_HEADER } from "./guard-page";
import { sameSitePath, signInPath } from "./same-site";
import { sessionActor, sessionCookie } from "./session-cookie";

/** Carries a refusal through next-auth, which treats any other error as a fault. */
class SignInRefused extends CredentialsSignin {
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

function authConfig(): NextAuthConfig {
  const { name, secure, secret } = sessionCookie();
  return {
    secret,
    trustHost: true,
    useSecureCookies: secure,
    cookies: { sessionToken: { name } },
    session: { strategy: "jwt" },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [Credentials({ authorize })],
    callbacks: {
      jwt: ({ token }) => ({ sub: token.sub }),
      redirect: ({ url }) => sameSitePath(url),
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

const auth = NextAuth(authConfig);

export const authHandlers = auth.handlers;

/** For server actions. Throws a `ReinsError` when the sign-in is refused. */
export async function startSession(email: string, password: string): Promise<void> {
  try {
    await auth.signIn("credentials", { email, password, redirect: false });
  } catch (error) {
    throw error instanceof SignInRefused ? error.refusal : error;
  }
}

export async function endSession(): Promise<void> {
  await auth.signOut({ redirect: false });
}

export const currentActor = cache(async (): Promise<Actor | null> => sessionActor(await headers()));

/** For pages. Sends a signed-out visitor to sign in, and then back here. */
export async function requireActor(): Promise<Actor> {
  return (await currentActor()) ?? redirect(signInPath((await headers()).get(PATH_HEADER) ?? "/"));
}
