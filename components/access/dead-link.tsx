import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { AuthHeading } from "./auth-heading";

export function DeadLink({ title }: { title: string }): ReactNode {
  return (
    <>
      <AuthHeading title={title}>It has been used, replaced or has expired. Ask an admin for a new one.</AuthHeading>
      <ButtonLink href="/sign-in" className="w-full">
        Sign in
      </ButtonLink>
    </>
  );
}
