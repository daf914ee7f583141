"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { GitPullRequest } from "lucide-react";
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
import { shortCommit } from "@/lib/base/hashes";
import { plural } from "@/lib/base/text";
import type { ListedProposal } from "@/lib/proposals/schema";
import { StageBadge } from "./stage-badge";

const FILTERS = [
  "all",
  "pending",
  "approved",
  "applied",
  "checks_failed",
  "conflicted",
  "rejected",
  "superseded",
] as const;

const options = FILTERS.map((value) => ({ value, label: value === "all" ? "All" : statuses.proposal[value].label }));

function ProposalRow({ proposal }: { proposal: ListedProposal }): ReactNode {
  const { id, title, project_id, file_count, gate, commit } = proposal;
  const facts = [
    proposal.fork,
    project_id,
    plural(file_count, "file"),
    gate === "task" && "Task gate",
    proposal.apply_at && "Counting down",
  ];
  return (
    <Row
      href={`/reviews/${id}`}
      title={title}
      badges={proposal.scripted && <ScriptedBadge />}
      detail={facts.filter(Boolean).join(" · ")}
      meta={
        <>
          <StageBadge proposal={proposal} />
          <code className="text-xs">{shortCommit(commit)}</code>
          <span className="md:w-16 md:text-right">
            <RelativeTime at={proposal.created_at} />
          </span>
        </>
      }
    />
  );
}

export function ReviewList(): ReactNode {
  const [filter, setFilter] = useUrlChoice("status", FILTERS);
  const status = filter === "all" ? undefined : filter;
  const proposals = useInfiniteQuery(api.proposals.list.infiniteOptions(paged({ status, omit: "files" as const })));
  const newGoal = (
    <ButtonLink href="/goals/new" permission="goals.write">
      Write a goal
    </ButtonLink>
  );
  const empty = status ? (
    <EmptyState
      icon={<GitPullRequest />}
      title="No proposal has this status"
      action={<Button onClick={() => setFilter("all")}>Show all</Button>}
    >
      One appears here as soon as it does.
    </EmptyState>
  ) : (
    <EmptyState icon={<GitPullRequest />} title="Nothing has been proposed yet" action={newGoal}>
      When an agent changes files for a goal, its work comes here for review.
    </EmptyState>
  );
  return (
    <>
      <Segmented label="Status" options={options} value={filter} onChange={setFilter} className="mb-4" />
      <PagedQuery of={proposals} empty={empty}>
        {(items) => (
          <List label="Proposals">
            {items.map((proposal) => (
              <ProposalRow key={proposal.id} proposal={proposal} />
            ))}
          </List>
        )}
      </PagedQuery>
    </>
  );
}
