import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <h1 className="sr-only">Not found</h1>
      <EmptyState
        icon={<Compass />}
        title="There is no page here"
        action={<ButtonLink href="/">Go to the inbox</ButtonLink>}
      >
        Check the address, or start again from the inbox.
      </EmptyState>
    </main>
  );
}
