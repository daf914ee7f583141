import type { Metadata } from "next";
import type { ReactNode } from "react";
import { JoinForm } from "@/components/access/auth-forms";
import { AuthHeading } from "@/components/access/auth-heading";
import { DeadLink } from "@/components/access/dead-link";
import { ProviderButtons } from "@/components/access/provider-buttons";
import { findLink } from "@/lib/access/access-links";
import { formerName } from "@/lib/access/invitations";

export const metadata: Metadata = { title: "Join" };

type Props = { searchParams: Promise<{ token?: string | string[] }> };

export default async function JoinPage({ searchParams }: Props): Promise<ReactNode> {
  const token = String((await searchParams).token ?? "");
  const invitation = await findLink("invitation", token);
  if (!invitation) {
    return <DeadLink title="This invitation does not work" />;
  }
  return (
    <>
      <AuthHeading title="Join Reins">Your team gives goals to agents here, and reviews their work.</AuthHeading>
      <ProviderButtons next="/" />
      <JoinForm token={token} email={invitation.email} formerName={await formerName(invitation.email)} />
    </>
  );
}
