import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import NextAuth from "next-auth";
import { cache } from "react";
import type { Actor } from "./actor";
import { authConfig, SignInRefused } from "./auth-config";
import { PATH_HEADER } from "./guard-page";
import { browserMark } from "./known-browser";
import { signInPath } from "./same-site";
import { email as emailAddress } from "./schema";
import { sessionActor, sessionCookie } from "./session-cookie";

const MARK_COOKIE = "reins.browser";
const MARK_SECONDS = 365 * 24 * 60 * 60;

const auth = NextAuth(authConfig);

export const authHandlers = auth.handlers;

async function signInWith(credentials: { email: string; password: string; mark: string }): Promise<void> {
  try {
    await auth.signIn("credentials", { ...credentials, redirect: false });
  } catch (error) {
    throw error instanceof SignInRefused ? error.refusal : error;
  }
  const options = { httpOnly: true, sameSite: "strict", secure: sessionCookie().secure, maxAge: MARK_SECONDS } as const;
  (await cookies()).set(MARK_COOKIE, browserMark(emailAddress.parse(credentials.email)), options);
}

/** For server actions. Throws a `ReinsError` when the sign-in is refused. */
export async function startSession(email: string, password: string): Promise<void> {
  await signInWith({ email, password, mark: (await cookies()).get(MARK_COOKIE)?.value ?? "" });
}

/** For someone who has just set their password through a link, which no stranger's guesses may hold up. */
export function startSessionAfterLink(email: string, password: string): Promise<void> {
  return signInWith({ email, password, mark: browserMark(email) });
}

/** Redirects to the provider, which sends the browser back to `next`. */
export async function startSessionAt(providerId: string, next: string): Promise<void> {
  await auth.signIn(providerId, { redirectTo: next });
}

export async function endSession(): Promise<void> {
  await auth.signOut({ redirect: false });
}

export const currentActor = cache(async (): Promise<Actor | null> => sessionActor(await headers()));

/** For pages. Sends a signed-out visitor to sign in, and then back here. */
export async function requireActor(): Promise<Actor> {
  return (await currentActor()) ?? redirect(signInPath((await headers()).get(PATH_HEADER) ?? "/"));
}
