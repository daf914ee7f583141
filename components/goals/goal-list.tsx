"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Target } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { Button, ButtonLink } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { statuses } from "@/components/ui/statuses";
import { useUrlChoice } from "@/components/ui/use-url-state";
import type { GoalSummary } from "@/lib/goals/schema";
import { Cost } from "./cost";

const filters = ["all", "running", "waiting", "draft", "succeeded", "failed", "cancelled"] as const;

const options = filters.map((value) => ({ value, label: value === "all" ? "All" : statuses.goal[value].label }));

function GoalRow({ goal }: { goal: GoalSummary }): ReactNode {
  return (
    <Row
      href={`/goals/${goal.id}`}
      leading={<Status of="goal" value={goal.status} as="icon" />}
      title={goal.title}
      badges={goal.scripted && <ScriptedBadge />}
      meta={
        <>
          <span className="md:w-20">{statuses.goal[goal.status].label}</span>
          <code className="max-w-28 truncate text-xs max-md:empty:hidden md:w-28">{goal.project_id}</code>
          <span className="w-28 truncate max-xl:hidden">{goal.owner.name}</span>
          <span className="max-md:empty:hidden md:w-24 md:text-right">
            {goal.status !== "draft" && <Cost usd={goal.spent_usd} />}
          </span>
          <span className="md:w-16 md:text-right">
            <RelativeTime at={goal.created_at} />
          </span>
        </>
      }
    />
  );
}

export function GoalList(): ReactNode {
  const [filter, setFilter] = useUrlChoice("status", filters);
  const status = filter === "all" ? undefined : filter;
  const goals = useInfiniteQuery(api.goals.list.infiniteOptions(paged({ status })));
  const write = (
    <ButtonLink href="/goals/new" permission="goals.write">
      Write a goal
    </ButtonLink>
  );
  const empty = status ? (
    <EmptyState
      icon={<Target />}
      title={`No ${status} goals`}
      action={<Button onClick={() => setFilter("all")}>Show all goals</Button>}
    >
      Goals with another status are hidden.
    </EmptyState>
  ) : (
    <EmptyState icon={<Target />} title="No goals yet" action={write}>
      Say what you want done. Agents do the work, and it comes back to you for review.
    </EmptyState>
  );
  return (
    <>
      <Segmented label="Status" options={options} value={filter} onChange={setFilter} className="mb-4" />
      <PagedQuery of={goals} empty={empty}>
        {(items) => (
          <List label="Goals">
            {items.map((goal) => (
              <GoalRow key={goal.id} goal={goal} />
            ))}
          </List>
        )}
      </PagedQuery>
    </>
  );
}
