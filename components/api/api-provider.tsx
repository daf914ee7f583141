"use client";

import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import type { Actor } from "@/lib/access/actor";
import { ActorContext } from "./actor";
import { api } from "./client";
import { LiveProvider } from "./live";
import { createQueryClient } from "./query-client";

type Props = { actor: Actor; children: ReactNode };

/** The layout is drawn once, before the stream opens, and roles can change at any time after that. */
function CurrentActor({ actor, children }: Props): ReactNode {
  const { data } = useQuery(api.me.queryOptions({ initialData: actor, initialDataUpdatedAt: 0 }));
  const current = useMemo(() => ({ ...actor, ...data }), [actor, data]);
  return <ActorContext value={current}>{children}</ActorContext>;
}

export function ApiProvider({ actor, children }: Props): ReactNode {
  const [queries] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queries}>
      <CurrentActor actor={actor}>
        <LiveProvider>{children}</LiveProvider>
      </CurrentActor>
    </QueryClientProvider>
  );
}
