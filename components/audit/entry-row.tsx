"use client";

import { ListFilter } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { formatMoment } from "@/components/ui/format-time";
import { Row } from "@/components/ui/list";
import { useUrlState } from "@/components/ui/use-url-state";
import { type AuditEntry, via } from "@/lib/insights/audit/schema";
import { viaLabels } from "./labels";

export function EntryRow({ entry }: { entry: AuditEntry }): ReactNode {
  const { actor, action, detail, goal, url, created_at } = entry;
  const [goalId, setGoalId] = useUrlState("goal_id");
  const way = via.safeParse(entry.via).data;
  return (
    <Row
      href={url ?? undefined}
      title={
        <span className="wrap-anywhere whitespace-normal">
          <bdi title={actor?.email}>{actor?.name ?? "Someone"}</bdi> <span className="font-normal">{action}</span>
        </span>
      }
      detail={detail && <span className="wrap-anywhere line-clamp-2">{detail}</span>}
      meta={
        <>
          {goal && goal.id !== goalId && (
            <button
              type="button"
              title="Show only this goal"
              onClick={() => setGoalId(goal.id)}
              className="relative flex h-6 min-w-0 items-center gap-1 rounded hover:text-fg max-md:basis-full md:max-w-64"
            >
              <ListFilter className="size-3.5" />
              <span className="truncate">{goal.title}</span>
            </button>
          )}
          <Badge>{way ? viaLabels[way] : entry.via}</Badge>
          <time dateTime={created_at} className="whitespace-nowrap">
            {formatMoment(created_at)}
          </time>
        </>
      }
    />
  );
}
