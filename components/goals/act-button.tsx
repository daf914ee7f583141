"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";

/** A button that is one call to the server, and waits for the answer. */
export function ActButton({ act, ...props }: ButtonProps & { act: () => Promise<unknown> }): ReactNode {
  const call = useMutation({ mutationFn: act });
  return <Button {...props} pending={call.isPending} onClick={() => call.mutate()} />;
}
