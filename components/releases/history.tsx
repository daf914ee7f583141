"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Cog, User } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { RelativeTime } from "@/components/ui/figures";
import { PagedQuery } from "@/components/ui/query";
import type { HistoryItem } from "@/lib/releases/schema";

function Entry({ item: { actor, text, reason, created_at } }: { item: HistoryItem }): ReactNode {
  const Icon = actor ? User : Cog;
  return (
    <li className="flex gap-3 px-3.5 py-2.5">
      <Icon className="h-lh text-muted" />
      <div className="min-w-0 grow">
        <p>
          <span className="font-medium">{actor ?? "Reins"}</span> {text}
        </p>
        {reason && <p className="whitespace-pre-line text-muted text-sm">{reason}</p>}
      </div>
      <span className="shrink-0 text-muted text-sm">
        <RelativeTime at={created_at} />
      </span>
    </li>
  );
}

export function History({ agentId }: { agentId: string }): ReactNode {
  const history = useInfiniteQuery(api.agents.history.infiniteOptions(paged({ id: agentId, limit: 10 })));
  return (
    <PagedQuery of={history} empty={<p className="text-muted">Snapshots, promotions and freezes will show here.</p>}>
      {(items) => (
        <ol aria-label="History" className="divide-y rounded-lg border">
          {items.map((item) => (
            <Entry key={item.seq} item={item} />
          ))}
        </ol>
      )}
    </PagedQuery>
  );
}
