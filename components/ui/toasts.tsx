"use client";

import { CircleAlert, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Toaster } from "sonner";

const CLEAR_OF_BOTTOM_BAR = 80;

/** Where `toast()` from sonner shows. */
export function Toasts(): ReactNode {
  return (
    <Toaster
      offset={{ bottom: CLEAR_OF_BOTTOM_BAR }}
      mobileOffset={{ bottom: CLEAR_OF_BOTTOM_BAR }}
      duration={6000}
      icons={{ success: <CircleCheck className="text-ok" />, error: <CircleAlert className="text-danger" /> }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast: "overlay pointer-events-auto flex w-full gap-2.5 rounded-lg p-3 font-sans text-sm",
          icon: "mt-0.5",
          content: "min-w-0",
          description: "text-muted",
        },
      }}
    />
  );
}
