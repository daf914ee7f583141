import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ResetPasswordForm } from "@/components/access/auth-forms";
import { AuthHeading } from "@/components/access/auth-heading";
import { DeadLink } from "@/components/access/dead-link";
import { findLink } from "@/lib/access/access-links";

export const metadata: Metadata = { title: "Set a new password" };

type Props = { searchParams: Promise<{ token?: string | string[] }> };

export default async function ResetPasswordPage({ searchParams }: Props): Promise<ReactNode> {
  const token = String((await searchParams).token ?? "");
  const link = await findLink("reset", token);
  if (!link) {
    return <DeadLink title="This reset link does not work" />;
  }
  return (
    <>
      <AuthHeading title="Set a new password">
        This signs out every other browser, revokes your API tokens and turns off your notifications.
      </AuthHeading>
      <ResetPasswordForm token={token} email={link.email} />
    </>
  );
}
