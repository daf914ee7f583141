"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { ButtonLink } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { PagedQuery } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { AgentSummary } from "@/lib/agents/schema";
import { AgentBadges } from "./agent-badges";

function AgentRow({ agent }: { agent: AgentSummary }): ReactNode {
  return (
    <Row
      href={`/agents/${agent.id}`}
      leading={<Bot />}
      title={agent.name}
      badges={<AgentBadges agent={agent} />}
      detail={agent.description ?? agent.id}
      meta={
        <>
          <code className="max-w-56 truncate text-xs">{agent.runs_on}</code>
          <span className="md:w-16 md:text-right">
            <RelativeTime at={agent.updated_at} />
          </span>
        </>
      }
    />
  );
}

export function AgentList(): ReactNode {
  const agents = useInfiniteQuery(api.agents.list.infiniteOptions(paged({})));
  const starters = <ButtonLink href="/welcome?step=agents">Create the starter agents</ButtonLink>;
  return (
    <PagedQuery
      of={agents}
      empty={
        <EmptyState icon={<Bot />} title="No agents yet" action={starters}>
          Begin with a coder, a planner, a reviewer and a reconciler, or write your own.
        </EmptyState>
      }
    >
      {(items) => (
        <List label="Agents">
          {items.map((agent) => (
            <AgentRow key={agent.id} agent={agent} />
          ))}
        </List>
      )}
    </PagedQuery>
  );
}
