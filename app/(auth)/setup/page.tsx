import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SetUpForm } from "@/components/access/auth-forms";
import { AuthHeading } from "@/components/access/auth-heading";
import { ButtonLink } from "@/components/ui/button";
import { needsSetup, setupLinkIsValid } from "@/lib/access/setup-link";

export const metadata: Metadata = { title: "Set up" };

type Props = { searchParams: Promise<{ token?: string | string[] }> };

export default async function SetUpPage({ searchParams }: Props): Promise<ReactNode> {
  const token = String((await searchParams).token ?? "");
  if (await setupLinkIsValid(token)) {
    return (
      <>
        <AuthHeading title="Set up Reins">Create the first account. It will be an admin.</AuthHeading>
        <SetUpForm token={token} />
      </>
    );
  }
  if (await needsSetup()) {
    return (
      <AuthHeading title="This set-up link does not work">
        Each start of Reins replaces the link. Open the one that it printed last, in full.
      </AuthHeading>
    );
  }
  return (
    <>
      <AuthHeading title="Reins is already set up">A set-up link works once.</AuthHeading>
      <ButtonLink href="/sign-in" variant="primary" className="w-full">
        Sign in
      </ButtonLink>
    </>
  );
}
