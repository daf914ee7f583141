"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Actor } from "@/lib/access/actor";
import { ActorContext } from "./actor";
import { LiveProvider } from "./live";
import { createQueryClient } from "./query-client";

export function ApiProvider({ actor, children }: { actor: Actor; children: ReactNode }): ReactNode {
  const [queries] = useState(createQueryClient);
  return (
    <ActorContext value={actor}>
      <QueryClientProvider client={queries}>
        <LiveProvider>{children}</LiveProvider>
      </QueryClientProvider>
    </ActorContext>
  );
}
