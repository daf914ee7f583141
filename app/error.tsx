"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";

export default function PageError({ retry }: { retry: () => void }): ReactNode {
  return (
    <div role="alert" className="grid min-h-[80dvh] place-items-center">
      <EmptyState
        icon={<CircleAlert />}
        title="This page could not be shown"
        action={<Button onClick={retry}>Try again</Button>}
      >
        Running work is not affected. If it happens again, look in the server's log and the browser's console.
      </EmptyState>
    </div>
  );
}
