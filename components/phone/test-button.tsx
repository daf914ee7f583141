"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { ActButton } from "@/components/goals/act-button";

type Props = { to: string; send: () => Promise<{ error: string | null }> };

export function TestButton({ to, send }: Props): ReactNode {
  async function act(): Promise<void> {
    const { error } = await send();
    if (error) {
      toast.error(error);
    } else {
      toast.success(`A test is on its way to ${to}.`);
    }
  }

  return (
    <ActButton size="sm" aria-label={`Send a test to ${to}`} act={act}>
      Send a test
    </ActButton>
  );
}
