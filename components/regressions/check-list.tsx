"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { AgentSelect } from "@/components/teams/agent-select";
import { Button } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { EmptyState } from "@/components/ui/states";
import { ScriptedBadge, Status } from "@/components/ui/status";
import { statuses } from "@/components/ui/statuses";
import { useUrlChoice, useUrlState } from "@/components/ui/use-url-state";
import type { CheckView } from "@/lib/releases/regressions/schema";
import { isEmpty } from "@/lib/releases/replays/schema";
import { causes } from "./describe-check";

const FILTERS = ["all", "pending", "accepted", "rejected"] as const;

const options = FILTERS.map((value) => ({ value, label: value === "all" ? "All" : statuses.regression[value].label }));

function CheckRow({ check }: { check: CheckView }): ReactNode {
  const { id, title, agent_id, cause, occurrences, expectation } = check;
  const facts = [
    agent_id,
    causes[cause],
    occurrences > 1 && `Seen ${occurrences} times`,
    isEmpty(expectation) && "No expectation yet",
  ];
  return (
    <Row
      href={`/regression-checks/${id}`}
      title={title}
      badges={check.scripted && <ScriptedBadge />}
      detail={facts.filter(Boolean).join(" · ")}
      meta={
        <>
          <Status of="regression" value={check.status} />
          <span className="md:w-16 md:text-right">
            <RelativeTime at={check.created_at} />
          </span>
        </>
      }
    />
  );
}

export function CheckList(): ReactNode {
  const [filter, setFilter] = useUrlChoice("status", FILTERS);
  const [agent, setAgent] = useUrlState("agent");
  const status = filter === "all" ? undefined : filter;
  const checks = useInfiniteQuery(
    api.regressionChecks.list.infiniteOptions(paged({ status, agent_id: agent || undefined })),
  );

  function showAll(): void {
    setFilter("all");
    setAgent("");
  }

  const empty =
    status || agent ? (
      <EmptyState icon={<ListChecks />} title="No check fits" action={<Button onClick={showAll}>Show all</Button>}>
        One appears here as soon as it does.
      </EmptyState>
    ) : (
      <EmptyState icon={<ListChecks />} title="Nothing has gone wrong yet">
        When a run fails a check or breaks a limit, or its proposal is rejected or reverted, a check waits here for your
        review.
      </EmptyState>
    );
  return (
    <>
      <div className="mb-4 flex justify-between gap-2 max-md:flex-col">
        <Segmented label="Status" options={options} value={filter} onChange={setFilter} />
        <AgentSelect
          aria-label="Agent"
          blank="All agents"
          value={agent}
          onChange={({ target }) => setAgent(target.value)}
          className="md:w-56"
        />
      </div>
      <PagedQuery of={checks} empty={empty}>
        {(items) => (
          <List label="Regression checks">
            {items.map((check) => (
              <CheckRow key={check.id} check={check} />
            ))}
          </List>
        )}
      </PagedQuery>
    </>
  );
}
