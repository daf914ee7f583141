import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import type { ProviderRefusal } from "@/lib/access/schema";

const refusals = new Map(
  Object.entries({
    unverified: "The provider has no verified email address for you. Verify yours there, then try again.",
    uninvited: "Nobody with your address has an account or an open invitation here. Ask an admin to invite you.",
    tied_to_another: "Your account here is tied to another account at that provider. Ask an admin for a reset link.",
  } satisfies Record<ProviderRefusal, string>),
);

/** The code comes from the address bar, so it picks a message and is never shown. */
export function SignInFailure({ code }: { code: string }): ReactNode {
  return (
    <Callout tone="danger" className="mb-5">
      {refusals.get(code) ?? "The sign-in did not finish. Try again. If it fails again, the server's log says why."}
    </Callout>
  );
}
