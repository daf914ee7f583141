import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SignInForm } from "@/components/access/auth-forms";
import { AuthHeading } from "@/components/access/auth-heading";
import { sameSitePath } from "@/lib/access/same-site";
import { currentActor } from "@/lib/access/session";
import { needsSetup } from "@/lib/access/setup-link";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<{ next?: string | string[] }> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const next = sameSitePath(String((await searchParams).next ?? "/"));
  if (await currentActor()) {
    redirect(next);
  }
  if (await needsSetup()) {
    return (
      <AuthHeading title="Reins has no account yet">
        Open the set-up link that Reins printed in the terminal when it started. Starting it again prints a new one.
      </AuthHeading>
    );
  }
  return (
    <>
      <AuthHeading title="Sign in to Reins">Give goals to agents, and review what they propose.</AuthHeading>
      <SignInForm next={next} />
    </>
  );
}
