"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Button, ButtonLink } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { ScriptedBadge } from "@/components/ui/status";
import { statuses } from "@/components/ui/statuses";
import { useUrlChoice } from "@/components/ui/use-url-state";
import type { ChangeSummary } from "@/lib/undo/schema";
import { ChangeStatus } from "./change-status";

const FILTERS = ["all", "draft", "needs_review", "partial", "applied", "undone"] as const;

const options = FILTERS.map((value) => ({ value, label: value === "all" ? "All" : statuses.change[value].label }));

export function ChangeRow({ change }: { change: ChangeSummary }): ReactNode {
  return (
    <Row
      href={`/undo/${change.id}`}
      title={change.title}
      badges={change.scripted && <ScriptedBadge />}
      detail={`${change.steps.map(({ resource_id }) => resource_id).join(", ")} · by ${change.prepared_by}`}
      meta={
        <>
          <ChangeStatus change={change} />
          <span className="md:w-16 md:text-right">
            <RelativeTime at={change.created_at} />
          </span>
        </>
      }
    />
  );
}

export function ChangeList(): ReactNode {
  const [filter, setFilter] = useUrlChoice("status", FILTERS);
  const status = filter === "all" ? undefined : filter;
  const changes = useInfiniteQuery(api.changes.list.infiniteOptions(paged({ status })));
  const empty = status ? (
    <EmptyState
      icon={<Undo2 />}
      title="No change has this status"
      action={<Button onClick={() => setFilter("all")}>Show all</Button>}
    >
      One appears here as soon as it does.
    </EmptyState>
  ) : (
    <EmptyState
      icon={<Undo2 />}
      title="No change has been prepared"
      action={<ButtonLink href="/undo?tab=resources">See the resources</ButtonLink>}
    >
      Once a resource is registered, prepare a change to it here, or grant an agent the prepare_change tool.
    </EmptyState>
  );
  return (
    <>
      <Segmented label="Status" options={options} value={filter} onChange={setFilter} className="mb-4" />
      <PagedQuery of={changes} empty={empty}>
        {(items) => (
          <List label="Changes">
            {items.map((change) => (
              <ChangeRow key={change.id} change={change} />
            ))}
          </List>
        )}
      </PagedQuery>
    </>
  );
}
