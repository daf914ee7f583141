"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { AgentBadges } from "@/components/agents/agent-badges";
import { api, client } from "@/components/api/client";
import { paged } from "@/components/api/paging";
import { ButtonLink } from "@/components/ui/button";
import { List, Row } from "@/components/ui/list";
import { PagedQuery, Query } from "@/components/ui/query";
import { EmptyState } from "@/components/ui/states";
import type { AgentSummary } from "@/lib/agents/schema";
import { readPages } from "@/lib/base/read-pages";
import type { Channel, ReleaseSummary } from "@/lib/releases/schema";
import { ServingBadge } from "./serving";

async function readServing(): Promise<ReleaseSummary[]> {
  const on = (stage: Channel): Promise<ReleaseSummary[]> =>
    readPages((query) => client.releases.list({ ...query, stage }));
  return (await Promise.all([on("canary"), on("stable")])).flat();
}

function detailOf(agent: AgentSummary, serving: ReleaseSummary[]): string {
  if (serving.length === 0) {
    return "No stable release, so its saved definition serves";
  }
  if (!serving.some(({ revision }) => revision === agent.revision)) {
    return "Its saved definition has changes that do not serve";
  }
  return serving.length > 1 ? "A canary is on trial" : "Its saved definition is the stable release";
}

function AgentRow({ agent, serving }: { agent: AgentSummary; serving: ReleaseSummary[] }): ReactNode {
  return (
    <Row
      href={`/releases/${agent.id}`}
      leading={<Bot />}
      title={agent.name}
      badges={<AgentBadges agent={agent} />}
      detail={detailOf(agent, serving)}
      meta={
        serving.length > 0 && (
          <span className="flex gap-1.5">
            {serving.map((release) => (
              <ServingBadge key={release.id} release={release} />
            ))}
          </span>
        )
      }
    />
  );
}

/** Those with a canary come first, and then those with a stable release. */
function Agents({ agents, releases }: { agents: AgentSummary[]; releases: ReleaseSummary[] }): ReactNode {
  const rows = agents.map((agent) => ({ agent, serving: releases.filter(({ agent_id }) => agent_id === agent.id) }));
  return (
    <List label="Agents">
      {rows
        .toSorted((a, b) => b.serving.length - a.serving.length)
        .map((row) => (
          <AgentRow key={row.agent.id} {...row} />
        ))}
    </List>
  );
}

export function ServingList(): ReactNode {
  const agents = useInfiniteQuery(api.agents.list.infiniteOptions(paged({})));
  const serving = useQuery({ queryKey: [...api.releases.list.key(), "serving"], queryFn: readServing });
  const empty = (
    <EmptyState
      icon={<Bot />}
      title="No agents yet"
      action={<ButtonLink href="/welcome">Open the set-up guide</ButtonLink>}
    >
      Create an agent, or load the sample to see a canary on trial.
    </EmptyState>
  );
  return (
    <Query of={serving}>
      {(releases) => (
        <PagedQuery of={agents} empty={empty}>
          {(items) => <Agents agents={items} releases={releases} />}
        </PagedQuery>
      )}
    </Query>
  );
}
