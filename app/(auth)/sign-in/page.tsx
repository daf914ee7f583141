import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SignInForm } from "@/components/access/auth-forms";
import { AuthHeading } from "@/components/access/auth-heading";
import { ProviderButtons } from "@/components/access/provider-buttons";
import { SignInFailure } from "@/components/access/sign-in-failure";
import { sameSitePath } from "@/lib/access/same-site";
import { currentActor } from "@/lib/access/session";
import { nobodyCanSignIn } from "@/lib/access/setup-link";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<Partial<Record<"next" | "error", string | string[]>>> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const query = await searchParams;
  const next = sameSitePath(String(query.next ?? "/"));
  if (await currentActor()) {
    redirect(next);
  }
  if (await nobodyCanSignIn()) {
    return (
      <AuthHeading title="Reins has no account yet">
        Open the set-up link that Reins printed in the terminal when it started. Starting it again prints a new one.
      </AuthHeading>
    );
  }
  return (
    <>
      <AuthHeading title="Sign in to Reins">Give goals to agents, and review what they propose.</AuthHeading>
      {query.error && <SignInFailure code={String(query.error)} />}
      <ProviderButtons next={next} />
      <SignInForm next={next} />
      <p className="mt-6 text-balance text-center text-muted text-xs">
        For an account or a forgotten password, ask an admin for a link.
      </p>
    </>
  );
}
